import { seasonAt, type Season } from '../core/season';

const ROUNDS = 8;
/** A cycle is kept when its amplitude is at least this share of the mean, and this many standard errors. */
const SMALLEST = 0.02;
const CONVINCING = 4;

export interface FittedTraffic {
  mean: number;
  seasons: Required<Season>[];
}

/**
 * Fits mean × Π(1 + amplitude × cos) to counts, one cycle at a time with the others held. NaN is a gap.
 * `firstStep` is the step of the first count.
 */
export function fitTraffic(counts: Float64Array, firstStep: number, periods: readonly number[]): FittedTraffic {
  const { mean, cycles } = fitCycles(counts, firstStep, periods);
  const kept = cycles.filter(({ amplitude, error }) => amplitude >= Math.max(SMALLEST, CONVINCING * error));
  if (kept.length < cycles.length)
    return fitTraffic(
      counts,
      firstStep,
      kept.map(({ period }) => period),
    );
  return { mean, seasons: cycles.map(({ period, amplitude, peak }) => ({ period, amplitude, peak })) };
}

type Cycle = Required<Season> & { error: number };

function fitCycles(
  counts: Float64Array,
  firstStep: number,
  periods: readonly number[],
): { mean: number; cycles: Cycle[] } {
  const cycles = periods.map((period): Cycle => ({ period, amplitude: 0, peak: 0, error: 0 }));
  const seen = [...counts.keys()].filter((i) => !Number.isNaN(counts[i]));
  const sum = (term: (i: number) => number): number => seen.reduce((total, i) => total + term(i), 0);
  const shapeAt = (i: number, without?: Cycle): number =>
    cycles.reduce(
      (product, cycle) => (cycle === without ? product : product * (1 + seasonAt(cycle, firstStep + i))),
      1,
    );
  const level = (): number => sum((i) => counts[i]) / sum((i) => shapeAt(i));
  for (let round = 0; round < ROUNDS; round++) {
    for (const cycle of cycles) {
      const mean = level();
      let [cc, cs, ss, cy, sy, yy] = [0, 0, 0, 0, 0, 0];
      for (const i of seen) {
        const base = mean * shapeAt(i, cycle);
        const angle = (2 * Math.PI * (firstStep + i)) / cycle.period;
        const [c, s, y] = [base * Math.cos(angle), base * Math.sin(angle), counts[i] - base];
        [cc, cs, ss, cy, sy, yy] = [cc + c * c, cs + c * s, ss + s * s, cy + c * y, sy + s * y, yy + y * y];
      }
      const [a, b] = [cy * ss - sy * cs, sy * cc - cy * cs].map((top) => top / (cc * ss - cs * cs) || 0);
      cycle.amplitude = Math.min(1, Math.hypot(a, b));
      cycle.peak = ((Math.atan2(b, a) / (2 * Math.PI) + 1) % 1) * cycle.period;
      cycle.error = Math.sqrt(Math.max(0, yy - a * cy - b * sy) / seen.length / Math.min(cc, ss));
    }
  }
  return { mean: level(), cycles };
}
