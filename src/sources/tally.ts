import type { DataColumn, DataReport } from '../core/table';
import { isoTime } from '../core/time';

/** A gap is a wait that leaves room for a missing row. Months of 28 to 31 days leave none. */
const GAP_RATIO = 1.75;
const EMPTY = 'No data in';

/** Counts what is amiss in rows that come in time order. */
export class Tally {
  private rows = 0;
  private gaps = 0;
  private repeatedTimes = 0;
  private first = NaN;
  private last = NaN;
  private readonly missing: Float64Array;

  constructor(
    private readonly columns: readonly DataColumn[],
    private readonly stepMs = Infinity,
  ) {
    this.missing = new Float64Array(columns.length + 1);
  }

  add(block: Float64Array): void {
    const { missing } = this;
    const width = missing.length;
    const gapMs = GAP_RATIO * this.stepMs;
    if (this.rows === 0) this.first = block[0];
    this.rows += block.length / width;
    for (let at = 0; at < block.length; at += width) {
      const wait = block[at] - this.last;
      if (wait === 0) this.repeatedTimes++;
      else if (wait > gapMs) this.gaps++;
      this.last = block[at];
      for (let i = 1; i < width; i++) if (Number.isNaN(block[at + i])) missing[i]++;
    }
  }

  /** @param notes Those on empty columns, from an earlier report, are brought up to date. */
  report(notes: readonly string[]): DataReport {
    const { rows, gaps, repeatedTimes, first, last } = this;
    const missing = this.columns.map(({ name }, i) => [name, this.missing[i + 1]] as const);
    const empty = missing.filter(([, count]) => count === rows).map(([name]) => `${EMPTY} "${name}".`);
    return {
      rows,
      ...(Number.isNaN(last) ? {} : { from: isoTime(first), to: isoTime(last) }),
      gaps,
      repeatedTimes,
      missing: Object.fromEntries(missing.filter(([, count]) => count > 0)),
      notes: [...notes.filter((note) => !note.startsWith(EMPTY)), ...empty],
    };
  }
}
