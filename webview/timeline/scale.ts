import type { Axis } from '../../src/results/series';

/** A stretch of the horizontal axis: epoch milliseconds on data with times, and otherwise steps. */
export interface Span {
  min: number;
  max: number;
}

export function bucketCount({ from, to, bucketSteps }: Axis): number {
  return Math.ceil((to - from) / bucketSteps);
}

export function firstStep({ from, to, bucketSteps }: Axis, bucket: number): number {
  return Math.min(to, from + bucket * bucketSteps);
}

export function bucketPosition(axis: Axis, bucket: number): number {
  return axis.time ? axis.time[bucket] : firstStep(axis, bucket);
}

/** The time that a bucket usually takes. A high quantile, so that uneven rows are not all taken for gaps. */
export function usualSpacing(time: Float64Array): number {
  const spacings = time
    .slice(1)
    .map((later, i) => later - time[i])
    .sort();
  return spacings[Math.floor(0.75 * (spacings.length - 1))] || 1;
}

export function extentOf(axis: Axis): Span {
  const { from, to, time, bucketSteps } = axis;
  if (!time?.length) return { min: from, max: Math.max(from + 1, to - 1) };
  const last = time.length - 1;
  const tail = (usualSpacing(time) * (to - 1 - firstStep(axis, last))) / bucketSteps;
  return { min: time[0], max: Math.max(time[0] + 1, time[last] + tail) };
}

/** How many of `length` ordered items come before the first that fails `isBefore`. */
export function countBefore(length: number, isBefore: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The buckets that a line needs to reach both ends of `span`. The second is excluded. */
export function bucketsIn(axis: Axis, { min, max }: Span): [number, number] {
  const buckets = bucketCount(axis);
  const first = countBefore(buckets, (i) => bucketPosition(axis, i) <= min) - 1;
  const last = countBefore(buckets, (i) => bucketPosition(axis, i) < max);
  return [Math.max(0, first), Math.min(buckets, last + 1)];
}

/** Where an event or a change lies. */
export function positionOf(axis: Axis, step: number, time?: string): number {
  if (!axis.time) return step;
  if (time !== undefined) return Date.parse(time);
  const bucket = Math.floor((step - axis.from) / axis.bucketSteps);
  return bucket < 0 ? -Infinity : (axis.time[bucket] ?? Infinity);
}

/** `span` moved to lie within `extent`; undefined when that leaves no zoom, or the two do not meet. */
export function within(extent: Span, span?: Span): Span | undefined {
  if (!span || span.max < extent.min || span.min > extent.max) return undefined;
  const width = span.max - span.min;
  if (width >= extent.max - extent.min) return undefined;
  const min = Math.max(extent.min, Math.min(extent.max - width, span.min));
  return { min, max: min + width };
}
