import { parseDuration } from '../../core/duration';
import { ProblemError, unknownName } from '../../core/problem';
import type { DataColumn } from '../../core/table';
import { counted, LIMITS } from '../limits';
import type { RowSink } from '../rows';
import { dataColumn, naturalOrder } from '../spool';
import { cellText, indexOfName, nameKey, type Cell } from './cells';
import type { Layout } from './layout';
import type { Aggregate, FileParams } from './params';
import { fileFault } from './text-file';

/** How a file's records become rows, when `every` or `split` gathers them. */
export interface Gathering {
  /** Absent when rows gather only at equal times. */
  everyMs?: number;
  /** The file's numeric columns, then the count of rows if there are buckets. */
  metrics: { name: string; aggregate: Aggregate }[];
}

export function planGathering(layout: Layout, params: FileParams): Gathering | undefined {
  const { every, split, aggregate = {}, rates = {} } = params;
  if (every === undefined && split === undefined) return undefined;
  const key = every === undefined ? 'split' : 'every';
  if (!layout.time) throw fileFault('needs-time', `"${key}" needs a column of times. Name it in "time".`, key);
  const names = layout.numbers.map(({ name }) => name);
  const counts = new Set(Object.values(rates).flatMap(({ count, of }) => [nameKey(count), nameKey(of)]));
  const metrics: Gathering['metrics'] = names.map((name) => ({
    name,
    aggregate: counts.has(nameKey(name)) ? 'sum' : 'mean',
  }));
  for (const [name, chosen] of Object.entries(aggregate)) {
    const metric = metrics[indexOfName(names, name)];
    if (!metric) throw new ProblemError(unknownName('column', name, names, ['aggregate', name], true));
    metric.aggregate = chosen;
  }
  if (every === undefined) return { metrics };
  const everyMs = parseDuration(every)!;
  if (!(everyMs >= 1)) throw fileFault('bad-duration', '"every" must be 1ms or more.', 'every');
  metrics.push({ name: indexOfName(names, 'rows') < 0 ? 'rows' : '_rows', aggregate: 'sum' });
  return { everyMs, metrics };
}

/** Numbers the values of the `split` column as they turn up. */
export class SeriesNames {
  readonly names: string[] = [];
  private readonly ids = new Map<Cell, number>();

  constructor(private readonly metrics: number) {}

  idOf(cell: Cell): number {
    let id = this.ids.get(cell);
    if (id !== undefined) return id;
    const name = cellText(cell) || '(none)';
    id = indexOfName(this.names, name);
    if (id < 0) id = this.names.push(name) - 1;
    if (this.names.length * this.metrics > LIMITS.columns) {
      throw fileFault(
        'too-many-series',
        `"split" gives over ${counted(LIMITS.columns, 'column')}: each value gets ${counted(this.metrics, 'metric')}. Split by a column with fewer values, or list fewer "columns".`,
        'split',
      );
    }
    this.ids.set(cell, id);
    return id;
  }

  /** In an order that does not depend on the file's. */
  sorted(): string[] {
    return this.names.toSorted(naturalOrder);
  }
}

export function gatheredColumns({ metrics }: Gathering, series?: readonly string[]): DataColumn[] {
  return metrics.flatMap(({ name }) => series?.map((one) => dataColumn(name, one)) ?? [dataColumn(name)]);
}

/** Gathers records, which come in time order, into rows. A row's time is the start of its bucket. */
export class Buckets {
  private readonly row: Float64Array;
  private readonly counts: Float64Array;
  private records = 0;

  constructor(
    private readonly gathering: Gathering,
    private readonly series: number,
    private readonly emit: RowSink,
    /** Of the open bucket. */
    private start = NaN,
  ) {
    this.row = new Float64Array(1 + gathering.metrics.length * series);
    this.counts = new Float64Array(this.row.length);
  }

  /** Adds the record that starts at `at`. Returns false if its bucket has closed. */
  add(records: Float64Array, at: number, series: number): boolean {
    const { row, counts } = this;
    const { everyMs, metrics } = this.gathering;
    const start = everyMs ? Math.floor(records[at] / everyMs) * everyMs : records[at];
    if (start < this.start) return false;
    if (start > this.start) {
      if (everyMs || this.records > 0) this.close();
      while (everyMs && this.start < start) this.close();
    }
    this.start = start;
    this.records++;
    for (let m = 0; m < metrics.length; m++) {
      const value = everyMs && m === metrics.length - 1 ? 1 : records[at + 1 + m];
      if (Number.isNaN(value)) continue;
      const cell = 1 + m * this.series + series;
      const { aggregate } = metrics[m];
      if (counts[cell]++ === 0 || aggregate === 'last') row[cell] = value;
      else if (aggregate === 'min') row[cell] = Math.min(row[cell], value);
      else if (aggregate === 'max') row[cell] = Math.max(row[cell], value);
      else row[cell] += value;
    }
    return true;
  }

  /** Where each series has one record at a time, the row need not wait for a later time to show that it is whole. */
  closeIfWhole(): void {
    if (!this.gathering.everyMs && this.records === this.series) this.close();
  }

  /** Emits the open bucket. One with no records at all is a gap in the log, not a time of no traffic. */
  close(): void {
    const { row, counts, series } = this;
    const { everyMs, metrics } = this.gathering;
    if (Number.isNaN(this.start)) return;
    const rowCounts = everyMs ? counts.subarray(counts.length - series) : undefined;
    const hasRecords = rowCounts?.some((count) => count > 0);
    row[0] = this.start;
    for (let cell = 1; cell < row.length; cell++) {
      const { aggregate } = metrics[Math.floor((cell - 1) / series)];
      const unserved = hasRecords && rowCounts![(cell - 1) % series] === 0;
      if (counts[cell] === 0) row[cell] = aggregate === 'sum' && unserved ? 0 : NaN;
      else if (aggregate === 'mean') row[cell] /= counts[cell];
    }
    this.emit(row);
    counts.fill(0);
    this.records = 0;
    this.start += everyMs ?? 1;
  }
}
