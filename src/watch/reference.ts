import { DAY_MS } from '../core/duration';

/** One step of a series. The value's variance is proportional to 1 / weight. */
export interface Point {
  time: number;
  value: number;
  weight: number;
}

/** Cycles to try, each as a period and the number of parts that it is cut into. */
const CYCLES = [
  { periodMs: DAY_MS, parts: 48 },
  { periodMs: 7 * DAY_MS, parts: 168 },
];
/** A longer cycle must cut the unexplained variance to this share. */
const WORTHWHILE = 0.85;

/**
 * What a series was like while healthy, by time of day or week where that matters: a broken metric at its daily peak
 * may well stand where the healthy one stood at night.
 */
export function fitReference(points: readonly Point[]): (time: number) => number {
  // Sums are of differences from the first value, which keeps a constant exact.
  const origin = points[0]?.value;
  const flat = sumsBy(points, () => 0).get(0);
  let best: (time: number) => number = () => (flat ? origin + flat.total / flat.weight : NaN);
  let least =
    points.reduce((sum, { time, value, weight }) => sum + weight * (value - best(time)) ** 2, 0) / points.length;
  for (const { periodMs, parts } of CYCLES) {
    const slotOf = (time: number): number => Math.floor((time / periodMs) * parts);
    const bySlot = sumsBy(points, slotOf);
    const byPart = sumsBy(points, (time) => slotOf(time) % parts);
    // Each day or week is predicted from the others, so that a one-off is not taken for a cycle.
    const errors = points.flatMap(({ time, value, weight }) => {
      const [own, all] = [bySlot.get(slotOf(time))!, byPart.get(slotOf(time) % parts)!];
      return all.weight > own.weight
        ? weight * (value - origin - (all.total - own.total) / (all.weight - own.weight)) ** 2
        : [];
    });
    const error = errors.reduce((sum, one) => sum + one, 0) / errors.length;
    if (errors.length < points.length / 2 || !(error < WORTHWHILE * least)) continue;
    least = error;
    best = (time) => {
      const sums = byPart.get(slotOf(time) % parts);
      return sums ? origin + sums.total / sums.weight : NaN;
    };
  }
  return best;
}

function sumsBy(
  points: readonly Point[],
  keyOf: (time: number) => number,
): Map<number, { total: number; weight: number }> {
  const sums = new Map<number, { total: number; weight: number }>();
  for (const { time, value, weight } of points) {
    const sum = sums.get(keyOf(time)) ?? { total: 0, weight: 0 };
    sums.set(keyOf(time), { total: sum.total + weight * (value - points[0].value), weight: sum.weight + weight });
  }
  return sums;
}

const BLOCK = { points: 20, recent: 5, sds: 6 };

function median(values: readonly number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1];
}

/** Leaves out stretches at another level than the last: old incidents, and changes that no detector was set to see. */
export function atLatestLevel(points: readonly Point[]): readonly Point[] {
  const reference = fitReference(points);
  const blocks: Point[][] = [];
  for (let end = points.length; end > 0; end -= BLOCK.points)
    blocks.push(points.slice(Math.max(0, end - BLOCK.points), end));
  const means = blocks.map(
    (block) => block.reduce((sum, { time, value }) => sum + value - reference(time), 0) / block.length,
  );
  // The median step between two normal means is 0.95 of their standard deviation.
  const sd = median(means.slice(1).map((mean, i) => Math.abs(mean - means[i]))) / 0.95;
  const level = median(means.slice(0, BLOCK.recent));
  // Rare events leave most blocks alike, and the others are no incidents.
  if (!(sd > 1e-9 * Math.max(...means.map(Math.abs)))) return points;
  return blocks
    .filter((_, i) => Math.abs(means[i] - level) <= BLOCK.sds * sd)
    .reverse()
    .flat();
}

export interface Noise {
  /** Of one typical step. */
  sd: number;
  /** The standard error of a mean of n steps is this over √n. Above `sd` when steps resemble their neighbours. */
  longRunSd: number;
  /** Its square is about the number of steps between rare events. */
  skewness: number;
}

/** Of points that are centred on zero. */
export function noiseOf(points: readonly Point[]): Noise {
  let [squares, cubes, products, weights] = [0, 0, 0, 0];
  points.forEach(({ value, weight }, i) => {
    weights += weight;
    squares += weight * value * value;
    cubes += weight * value ** 3;
    if (i > 0) products += Math.sqrt(weight * points[i - 1].weight) * value * points[i - 1].value;
  });
  const sd = Math.sqrt(squares / weights) || 0;
  const correlation = Math.min(0.98, Math.max(0, products / squares || 0));
  return {
    sd,
    longRunSd: sd * Math.sqrt((1 + correlation) / (1 - correlation)),
    skewness: cubes / weights / sd ** 3 || 0,
  };
}
