import { Lag, type LagLaw } from './lag';

const SHAPES = [
  ...[1, 2, 3, 5, 12].map((stages) => ({ stages, instant: 0 })),
  ...[0.1, 0.25, 0.5].map((instant) => ({ stages: 1, instant })),
];
/** How much the fit, in units of its own dispersion, must improve to justify a lag or a shape (χ² at about 0.1%). */
const CONVINCING = 11;
const BLOCKS = 16;

export interface CountSeries {
  counts: Float64Array;
  chances: Float64Array;
}

/**
 * The delay under which counts are most nearly proportional to their lagged chances.
 * The rate is fitted anew in each block of rows, so that real changes in it do little harm.
 */
export function estimateLag(series: readonly CountSeries[], stated?: number): LagLaw {
  const none = { mean: 0, ...SHAPES[0] };
  const rows = series[0].counts.length;
  const longest = stated ?? rows / 24;
  const skip = Math.ceil(4 * longest) + 1;
  if (longest === 0 || rows - skip < 50) return { ...none, mean: stated ?? 0 };
  const cost = (law: LagLaw): number => series.reduce((sum, one) => sum + misfit(one, law, skip), 0);
  const fitted = (shape: (typeof SHAPES)[number], near?: number): { law: LagLaw; cost: number } => {
    const costAt = (mean: number): number => cost({ mean, ...shape });
    const mean =
      stated ??
      (near ? minimise(costAt, near / 2, Math.min(longest, near * 2), 4) : minimise(costAt, 0.05, longest, 14));
    return { law: { mean, ...shape }, cost: costAt(mean) };
  };
  const exponential = fitted(SHAPES[0]);
  const best = SHAPES.slice(1)
    .map((shape) => fitted(shape, exponential.law.mean))
    .reduce((a, b) => (b.cost < a.cost ? b : a));
  const margin = (CONVINCING * Math.min(best.cost, exponential.cost)) / (series.length * (rows - skip));
  const chosen = best.cost < exponential.cost - margin ? best : exponential;
  return stated !== undefined || chosen.cost < cost(none) - margin ? chosen.law : none;
}

/** Squared distance between the square roots of counts and their fit, which evens out Poisson noise. */
function misfit({ counts, chances }: CountSeries, law: LagLaw, skip: number): number {
  const lag = new Lag(law);
  const blockRows = Math.max(100, Math.ceil(counts.length / BLOCKS), skip);
  let [total, countSum, exposureSum, cross, last] = [0, 0, 0, 0, 0];
  for (let row = 0; row < counts.length; row++) {
    if (chances[row] >= 0) last = chances[row];
    const exposure = lag.next(last);
    if (row >= skip && counts[row] >= 0 && chances[row] >= 0) {
      countSum += counts[row];
      exposureSum += exposure;
      cross += Math.sqrt(counts[row] * exposure);
    }
    if ((row + 1) % blockRows !== 0 && row < counts.length - 1) continue;
    if (exposureSum > 0) total += countSum - (cross * cross) / exposureSum;
    countSum = exposureSum = cross = 0;
  }
  return total;
}

/** A grid on the log scale, then a golden-section search round its best point. */
function minimise(cost: (x: number) => number, from: number, to: number, gridPoints: number): number {
  const width = Math.log(to / from) / gridPoints;
  const costs = Array.from({ length: gridPoints + 1 }, (_, i) => cost(from * Math.exp(i * width)));
  const best = costs.indexOf(Math.min(...costs));
  let [low, high] = [Math.max(0, best - 1) * width, Math.min(gridPoints, best + 1) * width];
  while (high - low > 0.02) {
    const inset = 0.382 * (high - low);
    if (cost(from * Math.exp(low + inset)) < cost(from * Math.exp(high - inset))) high -= inset;
    else low += inset;
  }
  return Number((from * Math.exp((low + high) / 2)).toPrecision(3));
}
