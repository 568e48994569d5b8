import type { Column } from '../core/engine/columns';
import type { Trace } from '../results/series';
import { RowLog } from './row-log';

const MOST_POINTS = 2000;
/** Buckets of one tier that make a bucket of the next. */
const FAN = 4;

/** A bucket is its first time, then for each column: sum, count, minimum and maximum. */
class Tier {
  readonly log: RowLog;
  readonly open: Float64Array;
  parts = 0;

  constructor(columns: number) {
    this.open = clear(new Float64Array(1 + 4 * columns));
    this.log = RowLog.scratch(this.open.length);
  }
}

function clear(bucket: Float64Array): Float64Array {
  bucket[0] = NaN;
  for (let at = 1; at < bucket.length; at += 4) {
    bucket[at] = bucket[at + 1] = 0;
    bucket[at + 2] = Infinity;
    bucket[at + 3] = -Infinity;
  }
  return bucket;
}

function merge(into: Float64Array, later: Float64Array): void {
  if (Number.isNaN(into[0])) into[0] = later[0];
  for (let at = 1; at < into.length; at += 4) {
    into[at] += later[at];
    into[at + 1] += later[at + 1];
    if (later[at + 2] < into[at + 2]) into[at + 2] = later[at + 2];
    if (later[at + 3] > into[at + 3]) into[at + 3] = later[at + 3];
  }
}

/** Every step of a watch, on disk, with ever coarser summaries so that any window is drawn from 2,000 reads or fewer. */
export class History {
  private readonly steps: RowLog;
  private readonly tiers: Tier[] = [];
  private readonly row: Float64Array;
  private readonly single: Float64Array;

  constructor(readonly columns: readonly Column[]) {
    this.row = new Float64Array(1 + columns.length);
    this.single = new Float64Array(1 + 4 * columns.length);
    this.steps = RowLog.scratch(this.row.length);
  }

  get length(): number {
    return this.steps.rows;
  }

  add(time: number, values: Float64Array): void {
    const { row, tiers } = this;
    row[0] = time;
    for (let i = 1; i < row.length; i++) row[i] = values[i - 1];
    this.steps.append(row);
    let full = this.bucketOf(row, 0);
    for (let level = 0; ; level++) {
      const tier = (tiers[level] ??= new Tier(this.columns.length));
      merge(tier.open, full);
      if (level > 0) clear(full);
      if (++tier.parts < FAN) return;
      tier.parts = 0;
      tier.log.append((full = tier.open));
    }
  }

  /** Steps from `from` up to `to`: each one's time, then its columns. */
  *rows(from: number, to: number): Generator<Float64Array> {
    const { width } = this.steps;
    for (let first = from; first < Math.min(to, this.length); first += 1000) {
      const block = this.steps.slice(first, Math.min(to, first + 1000));
      for (let at = 0; at < block.length; at += width) yield block.subarray(at, at + width);
    }
  }

  timeOf(step: number): number {
    return step >= 0 && step < this.length ? this.steps.slice(step, step + 1)[0] : NaN;
  }

  /** The first step at or after a time. */
  stepAt(time: number): number {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.timeOf(middle) < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The window is widened to whole buckets. */
  window(wantedFrom: number, wantedTo: number): Omit<Trace, 'variant' | 'replicate' | 'events' | 'changes'> {
    const end = Math.max(0, Math.min(Math.ceil(wantedTo), this.length)) || 0;
    const start = Math.max(0, Math.min(Math.floor(wantedFrom), end)) || 0;
    let level = 0;
    while ((end - start) / FAN ** level > MOST_POINTS) level++;
    const bucketSteps = FAN ** level;
    const first = Math.floor(start / bucketSteps);
    const points = Math.ceil(end / bucketSteps) - first;
    const log = level === 0 ? this.steps : this.tiers[level - 1].log;
    const stored = log.slice(first, first + points);

    const time = new Float64Array(points);
    const values = (): Float64Array => new Float64Array(points).fill(NaN);
    const series = this.columns.map((column) => ({ ...column, mean: values(), min: values(), max: values() }));
    for (let point = 0; point < points; point++) {
      const at = point * log.width;
      const bucket =
        level === 0 ? this.bucketOf(stored, at) : at < stored.length ? stored.subarray(at) : this.unfinished(level);
      time[point] = bucket[0];
      series.forEach(({ mean, min, max }, column) => {
        const cell = 1 + 4 * column;
        if (bucket[cell + 1] === 0) return;
        mean[point] = bucket[cell] / bucket[cell + 1];
        min[point] = bucket[cell + 2];
        max[point] = bucket[cell + 3];
      });
    }
    const to = Math.min(this.length, (first + points) * bucketSteps);
    return { from: first * bucketSteps, to, bucketSteps, series, ...(Number.isNaN(this.timeOf(0)) ? {} : { time }) };
  }

  close(): void {
    for (const log of [this.steps, ...this.tiers.map((tier) => tier.log)]) log.close();
  }

  private bucketOf(rows: Float64Array, start: number): Float64Array {
    const { single } = this;
    single[0] = rows[start];
    for (let at = 1, i = start + 1; at < single.length; at += 4, i++) {
      const known = !Number.isNaN(rows[i]);
      single[at] = known ? rows[i] : 0;
      single[at + 1] = known ? 1 : 0;
      single[at + 2] = single[at + 3] = rows[i];
    }
    return single;
  }

  /** The newest bucket of a level, whose steps are still spread over the open buckets at and below it. */
  private unfinished(level: number): Float64Array {
    const bucket = clear(this.single);
    for (const { open } of this.tiers.slice(0, level).reverse()) merge(bucket, open);
    return bucket;
  }
}
