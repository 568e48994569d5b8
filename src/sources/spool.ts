import { createHash } from 'node:crypto';
import type { DataColumn, Table } from '../core/table';
import { blocksOf, breathe, RowFile } from './rows';
import type { DataShape, Spool } from './source';
import { isoTime } from './time';

/** A gap is a wait that leaves room for a missing row. Months of 28 to 31 days leave none. */
const GAP_RATIO = 1.75;
const WAITS_SAMPLED = 20_000;

export function openTable(spool: Spool): Table & { close(): void } {
  const file = new RowFile(spool.file, spool.columns.length + 1);
  return {
    rows: spool.rows,
    columns: spool.columns,
    read: (firstRow, into) => file.read(firstRow, into),
    close: () => file.close(),
  };
}

/** NaN past the table's ends, and in data without times. */
export function timeAt(table: Table, row: number): number {
  const one = new Float64Array(table.columns.length + 1);
  return row >= 0 && table.read(row, one) > 0 ? one[0] : NaN;
}

export function dataColumn(metric: string, series?: string): DataColumn {
  return series === undefined ? { name: metric, metric } : { name: `${metric}.${series}`, metric, series };
}

let collator: Intl.Collator | undefined;

/** T2 before T10. */
export function naturalOrder(a: string, b: string): number {
  return (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
}

/** The median wait between distinct times. */
export function usualStep(times: readonly number[]): number | undefined {
  const sorted = Float64Array.from(times).sort();
  const waits = sorted.map((time, i) => time - sorted[i - 1]).filter((wait) => wait > 0);
  return waits.sort()[(waits.length - 1) >> 1];
}

/** Takes stock of a finished file of rows in time order. */
export async function describeSpool(
  file: string,
  shape: DataShape,
  notes: string[],
  signal?: AbortSignal,
): Promise<Spool> {
  const { columns, hasTime } = shape;
  const width = columns.length + 1;
  const stepMs = shape.stepMs ?? (hasTime ? usualStep(firstTimes(file, width)) : undefined);
  const hash = createHash('sha1').update(JSON.stringify(columns));
  const tally = new Tally(width, GAP_RATIO * (stepMs ?? Infinity));
  for (const block of blocksOf(file, width)) {
    hash.update(block);
    tally.add(block);
    await breathe(signal);
  }
  const { rows, gaps, repeatedTimes, first, last } = tally;
  const missing = columns.map(({ name }, i) => [name, tally.missing[i + 1]] as const).filter(([, count]) => count > 0);
  const empty = missing.filter(([, count]) => count === rows).map(([name]) => `No data in "${name}".`);
  const span = hasTime && rows > 0 ? { from: isoTime(first), to: isoTime(last) } : {};
  const report = {
    rows,
    ...span,
    gaps,
    repeatedTimes,
    missing: Object.fromEntries(missing),
    notes: [...notes, ...empty],
  };
  return { ...shape, stepMs, file, rows, digest: hash.digest('hex'), report };
}

function firstTimes(file: string, width: number): number[] {
  const times: number[] = [];
  for (const block of blocksOf(file, width)) {
    for (let at = 0; at < block.length; at += width) {
      if (block[at] !== times.at(-1) && times.push(block[at]) > WAITS_SAMPLED) return times;
    }
  }
  return times;
}

class Tally {
  rows = 0;
  gaps = 0;
  repeatedTimes = 0;
  first = NaN;
  last = NaN;
  readonly missing: Float64Array;

  constructor(
    private readonly width: number,
    private readonly gapMs: number,
  ) {
    this.missing = new Float64Array(width);
  }

  add(block: Float64Array): void {
    const { width, missing, gapMs } = this;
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
}
