import type { Axis } from '../../src/results/series';
import type { Point } from '../charts/options';
import { bucketPosition, bucketsIn, countBefore, firstStep, usualSpacing, type Span } from './scale';

/** A column over time. `low` and `high` are an interval across replicates, or the extremes within one. */
export interface Values {
  axis: Axis;
  mean: Float64Array;
  low: Float64Array;
  high: Float64Array;
  spread: 'interval' | 'extremes';
}

export interface TimePoint extends Point {
  low: number;
  high: number;
  /** The steps that it stands for; `to` is excluded. None, in a gap between rows. */
  from: number;
  to: number;
}

/** Up to this many steps are drawn one by one. */
export const EXACT_POINTS = 1000;
/** More are merged into about this many points, which is as many as a side panel can show apart. */
const MERGED_POINTS = 300;
/** Rows this many times further apart than usual have a gap between them. One missing row makes 2. */
const GAP_SPACINGS = 1.75;

/** How many buckets make one point. */
export function mergeFactor(axis: Axis, span: Span): number {
  const [first, end] = bucketsIn(axis, span);
  if (axis.bucketSteps === 1 && end - first <= EXACT_POINTS) return 1;
  return Math.max(1, Math.ceil((end - first) / MERGED_POINTS));
}

/** The points to draw over `span`. Merging keeps every spike, and never bridges a gap in time. */
export function pointsIn(values: Values, span: Span): TimePoint[] {
  const { axis } = values;
  const { time } = axis;
  const [first, end] = bucketsIn(axis, span);
  const factor = mergeFactor(axis, span);
  const longest = time ? GAP_SPACINGS * usualSpacing(time) : Infinity;
  const points: TimePoint[] = [];
  let start = first;
  for (let next = first + 1; next <= end; next++) {
    const gap = time !== undefined && next < end && time[next] - time[next - 1] > longest;
    // Groups are fixed to the steps, so the line keeps its shape while it is panned or follows live data.
    const boundary = Math.floor(firstStep(axis, next) / axis.bucketSteps) % factor === 0;
    if (!gap && !boundary && next < end) continue;
    points.push(merged(values, start, next));
    if (gap) {
      const step = firstStep(axis, next);
      points.push({ x: (time[next - 1] + time[next]) / 2, y: NaN, low: NaN, high: NaN, from: step, to: step });
    }
    start = next;
  }
  return points;
}

function merged({ axis, mean, low, high, spread }: Values, start: number, end: number): TimePoint {
  let [steps, sum, lowSum, highSum, least, most] = [0, 0, 0, 0, Infinity, -Infinity];
  for (let i = start; i < end; i++) {
    if (!Number.isFinite(mean[i])) continue;
    const weight = firstStep(axis, i + 1) - firstStep(axis, i);
    steps += weight;
    sum += weight * mean[i];
    lowSum += weight * low[i];
    highSum += weight * high[i];
    least = Math.min(least, low[i]);
    most = Math.max(most, high[i]);
  }
  const [from, to] = [firstStep(axis, start), firstStep(axis, end)];
  const x = axis.time ? (bucketPosition(axis, start) + bucketPosition(axis, end - 1)) / 2 : (from + to - 1) / 2;
  const extremes = spread === 'extremes' && steps > 0;
  return {
    x,
    y: sum / steps,
    low: extremes ? least : lowSum / steps,
    high: extremes ? most : highSum / steps,
    from,
    to,
  };
}

export function nearestIndex(points: readonly Point[], x: number): number {
  const after = countBefore(points.length, (i) => points[i].x < x);
  if (after === points.length) return after - 1;
  return after > 0 && x - points[after - 1].x <= points[after].x - x ? after - 1 : after;
}
