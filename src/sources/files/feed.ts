import { DAY_MS, describeDuration } from '../../core/duration';
import { counted } from '../limits';
import type { RowSink } from '../rows';
import type { Feed, Polled, Seen } from '../source';
import { timeAt, usualStep } from '../spool';
import { Buckets, gatheredColumns, planGathering, SeriesNames, type Gathering } from './buckets';
import { indexOfName, type Cell } from './cells';
import type { DataFile } from './data-file';
import type { Layout } from './layout';
import { Tail } from './tail';
import { fileFault } from './text-file';

/** Records put in time order together. */
const SORTED_AT_ONCE = 100_000;
/** One mistyped year would make every later row look old. */
const FURTHEST_AHEAD_MS = 60 * DAY_MS;
const SILENT_STEPS = 3;
const LEAST_SILENCE_MS = 5000;

/** The new rows of a growing file. Whenever a file is read from its start, rows already seen are passed over. */
export class FileFeed implements Feed {
  readonly pollMs = 25;
  private readonly tail: Tail;
  private take!: RowSink;
  private layout!: Layout;
  private gathering?: Gathering;
  private buckets?: Buckets;
  private series?: SeriesNames;
  /** For each value of a row, or of a record where they are gathered, its place in a record of this file. */
  private places: number[] = [];
  private pending: Float64Array[] = [];
  /** The latest time handed on, and how many records had it. */
  private latest = { time: -Infinity, ties: 0 };
  /** While a file is read from its start: how many records went by that were seen before, and how many ties. */
  private passed?: { records: number; ties: number; resuming: boolean };
  private restart = false;
  private handed = 0;
  private lastNewsAt = Date.now();
  private readonly stepMs?: number;
  private readonly faults = { count: 0, message: '' };

  constructor(
    private readonly locate: () => DataFile,
    private readonly seen: Seen,
    signal?: AbortSignal,
  ) {
    const fault = ({ message }: Error): void => this.fault(message);
    this.tail = new Tail(
      locate,
      { begin: (layout) => this.begin(layout), record: (row, cells) => this.record(row, cells), fault },
      signal,
    );
    this.stepMs = usualStep(Array.from({ length: 100 }, (_, back) => timeAt(seen, seen.rows - 1 - back)));
    const time = timeAt(seen, seen.rows - 1);
    if (!Number.isNaN(time)) this.latest.time = time;
    while (timeAt(seen, seen.rows - 1 - this.latest.ties) === time) this.latest.ties++;
  }

  async poll(take: RowSink): Promise<Polled> {
    const { handed } = this;
    this.take = take;
    try {
      await this.tail.read();
    } finally {
      this.flush();
    }
    if (this.restart) {
      this.restart = false;
      this.tail.close();
    } else if (this.layout?.time && this.handed > handed) this.passed = undefined;
    const { count, message } = this.faults;
    const warnings = count > 0 ? [`Passed over ${counted(count, 'fault')} in the file. The last: ${message}`] : [];
    const known = new Set(this.seen.columns.map(({ name }) => name));
    const fresh = this.series
      ? gatheredColumns(this.gathering!, this.series.names).filter(({ name }) => !known.has(name))
      : [];
    if (fresh.length > 0) return { warnings, wider: { columns: [...this.seen.columns, ...fresh] } };
    const limitMs = Math.max(LEAST_SILENCE_MS, SILENT_STEPS * (this.stepMs ?? Infinity));
    const silent = Date.now() - this.lastNewsAt > limitMs;
    return {
      warnings,
      silence: silent ? `The file has had no new rows for over ${describeDuration(limitMs)}.` : undefined,
    };
  }

  close(): void {
    this.tail.close();
  }

  private fault(message: string): void {
    this.faults.count++;
    this.faults.message = message;
  }

  private begin(layout: Layout): void {
    this.flush();
    const { seen } = this;
    const metrics = [...new Set(seen.columns.map(({ metric }) => metric))];
    const names = layout.numbers.map(({ name }) => name);
    const gathering = planGathering(layout, this.locate().params);
    const read = gathering?.everyMs ? metrics.slice(0, -1) : metrics;
    this.places = [0, ...read.map((metric) => indexOfName(names, metric) + 1)];
    const lost = read.filter((_, i) => this.places[i + 1] === 0);
    if (lost.length > 0)
      throw fileFault(
        'columns-changed',
        `The file no longer has the numeric column "${lost[0]}". Start the watch afresh.`,
      );
    this.passed = { records: 0, ties: 0, resuming: this.layout === undefined };
    this.layout = layout;
    if (!gathering || this.buckets) return;
    this.gathering = {
      ...gathering,
      metrics: metrics.map((name, i) => ({
        ...(gathering.metrics[(this.places[i + 1] ?? 0) - 1] ?? gathering.metrics.at(-1)!),
        name,
      })),
    };
    if (layout.split !== undefined) {
      this.series = new SeriesNames(metrics.length);
      for (const { series } of seen.columns) this.series.idOf(series);
    }
    // Columns are added as series turn up, so a bucket's order is not theirs.
    const order = gatheredColumns(this.gathering, this.series?.names).map(({ name }) => name);
    const cells = [0, ...seen.columns.map(({ name }) => order.indexOf(name) + 1)];
    const next = this.latest.time + (gathering.everyMs ?? 1);
    const emit: RowSink = (row) => this.take(Float64Array.from(cells, (cell) => row[cell]));
    this.buckets = new Buckets(this.gathering, this.series?.names.length ?? 1, emit, seen.rows > 0 ? next : NaN);
    this.latest = { time: next, ties: 0 };
  }

  private record(row: Float64Array, cells: Cell[]): void {
    const { passed, latest, layout } = this;
    if (this.restart) return;
    if (layout.time) {
      // In an event log, a new file may well begin within the second in which the old one ended.
      const isRepeat = passed && (passed.resuming || passed.records > 0 || !this.buckets);
      const tied = isRepeat && row[0] === latest.time && passed.ties++ < latest.ties;
      if (passed && (tied || row[0] < latest.time)) return void passed.records++;
      if (row[0] > Math.max(Date.now(), latest.time) + FURTHEST_AHEAD_MS)
        return this.fault('a row is dated far in the future.');
    }
    const record = new Float64Array(this.places.length + 1);
    this.places.forEach((place, i) => (record[i] = row[place]));
    if (this.series) record[this.places.length] = this.series.idOf(cells[layout.split!]);
    if (!layout.time && passed && this.wasSeen(record)) return;
    if (this.pending.push(record) >= SORTED_AT_ONCE) this.flush();
  }

  /** With no times, only the values can tell the file that was read before from a new one. */
  private wasSeen(record: Float64Array): boolean {
    const { seen } = this;
    const old = new Float64Array(this.places.length);
    if (seen.read(seen.mark + this.passed!.records++, old) === 0) {
      this.passed = undefined;
      return false;
    }
    if (!old.every((value, i) => Object.is(value, record[i]))) {
      seen.mark = seen.rows;
      this.restart = true;
    }
    return true;
  }

  private flush(): void {
    const { pending, latest, buckets } = this;
    this.pending = [];
    if (pending.length === 0) return;
    this.lastNewsAt = Date.now();
    this.handed += pending.length;
    // A new series ends this feed. The next reads its records again.
    if (this.series && this.series.names.length * this.gathering!.metrics.length > this.seen.columns.length) return;
    if (this.layout.time) pending.sort((a, b) => a[0] - b[0]);
    for (const record of pending) {
      const time = record[0];
      if (buckets ? !buckets.add(record, 0, record.at(-1)!) : time < latest.time) {
        this.fault('a row came after later ones had been taken.');
        continue;
      }
      if (!buckets) this.take(record.subarray(0, -1));
      if (time > latest.time) Object.assign(latest, { time, ties: 1 });
      else if (time === latest.time) latest.ties++;
    }
    buckets?.closeIfWhole();
  }
}
