import { DAY_MS } from '../duration';
import { Lag, type LagLaw } from './lag';

const SHAPES = [
  ...[1, 2, 3, 5, 12].map((stages) => ({ stages, instant: 0 })),
  ...[0.1, 0.25, 0.5].map((instant) => ({ stages: 1, instant })),
];
/** How much the fit, in units of its own dispersion, must improve to justify a lag or a shape (χ² at about 0.1%). */
export const CONVINCING = 11;
/** Poisson counts have 0.25. Without a floor, rounding errors would choose among laws that all fit exactly. */
const LEAST_DISPERSION = 0.001;
const NO_LAG: LagLaw = { mean: 0, ...SHAPES[0] };
const BLOCKS = 16;
const HOURS = 24;
const FEWEST_DAYS = 5;

export interface CountSeries {
  counts: Float64Array;
  chances: Float64Array;
}

/** Where the rate is fitted anew: in each block of rows, so that real changes do little harm, and each hour within it. */
interface Cells {
  blockRows: number;
  hours?: Uint8Array;
}

/**
 * The delay under which counts are most nearly proportional to their lagged chances. `times` are epoch milliseconds.
 *
 * A daily cycle in the rate looks like another lag of the daily cycle in chances. Surges and other irregular traffic
 * tell the two apart, so an estimate that allows for such a cycle is taken where it is convincingly better.
 */
export function estimateLag(series: readonly CountSeries[], times: Float64Array, stated?: number): LagLaw {
  const rows = series[0].counts.length;
  const longest = stated ?? rows / 24;
  const skip = Math.ceil(4 * longest) + 1;
  if (longest === 0 || rows - skip < 50) return { ...NO_LAG, mean: stated ?? 0 };
  const search = (cells: Cells): Search => {
    const cost = (law: LagLaw): number => series.reduce((sum, one) => sum + misfit(one, law, skip, cells), 0);
    return bestLaw(cost, series.length * (rows - skip), longest, stated);
  };
  const blockRows = Math.max(100, Math.ceil(rows / BLOCKS), skip);
  const plain = search({ blockRows }).law;
  const rowsPerDay = (DAY_MS * (rows - 1)) / (times[rows - 1] - times[0]);
  if (!(rowsPerDay >= 4 && rows - skip >= FEWEST_DAYS * rowsPerDay)) return plain;
  const daily = search({
    blockRows: Math.max(blockRows, Math.ceil(2 * FEWEST_DAYS * rowsPerDay)),
    hours: Uint8Array.from(times, (ms) => new Date(ms).getUTCHours()),
  });
  return daily.beats(plain) ? daily.law : plain;
}

interface Search {
  law: LagLaw;
  beats(other: LagLaw): boolean;
}

function bestLaw(cost: (law: LagLaw) => number, points: number, longest: number, stated?: number): Search {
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
  const margin = CONVINCING * Math.max(LEAST_DISPERSION, Math.min(best.cost, exponential.cost) / points);
  const chosen = best.cost < exponential.cost - margin ? best : exponential;
  const beats = (other: LagLaw): boolean => chosen.cost < cost(other) - margin;
  return { law: stated !== undefined || beats(NO_LAG) ? chosen.law : NO_LAG, beats };
}

/** Squared distance between the square roots of counts and their fit, which evens out Poisson noise. */
function misfit({ counts, chances }: CountSeries, law: LagLaw, skip: number, { blockRows, hours }: Cells): number {
  const lag = new Lag(law);
  const [exposures, crosses] = [new Float64Array(HOURS), new Float64Array(HOURS)];
  let total = 0;
  let last = 0;
  for (let start = 0; start < counts.length; start += blockRows) {
    for (let row = start, end = Math.min(counts.length, start + blockRows); row < end; row++) {
      if (chances[row] >= 0) last = chances[row];
      const exposure = lag.next(last);
      if (row < skip || !(counts[row] >= 0 && chances[row] >= 0)) continue;
      const hour = hours === undefined ? 0 : hours[row];
      total += counts[row];
      exposures[hour] += exposure;
      crosses[hour] += Math.sqrt(counts[row] * exposure);
    }
    for (let hour = 0; hour < HOURS; hour++) {
      if (exposures[hour] > 0) total -= crosses[hour] ** 2 / exposures[hour];
      exposures[hour] = crosses[hour] = 0;
    }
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
