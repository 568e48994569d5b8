import { clamp, quantile } from '../detectors/auto/sample-statistics';
import { normalCdf, normalQuantile } from '../math/normal';

const REACH = 6;
const PER_UNIT = 128;
/** This share of each end is not trusted, since outliers live there; the tail is extrapolated from inside it. */
export const UNTRUSTED = 0.005;
const FEWEST_BEYOND = 3;
/** Student's t with 3 degrees shows an h of 0.23 in the trusted range, and 0.33 in the limit. */
const STEEPENING = 1.25;
/** Beyond this, a tail has no variance. */
const HEAVIEST = 0.45;
/** A sample with fewer distinct values has no shape between them to smooth. */
const FEW_VALUES = 12;

/** A distribution, as its value at each normal score from −6 to 6. */
export interface Marginal {
  table: Float64Array;
  /** Only the table's own values occur, and none between them. */
  stepped: boolean;
}

export function valueAt({ table, stepped }: Marginal, score: number): number {
  const position = (clamp(score, -REACH, REACH) + REACH) * PER_UNIT;
  if (stepped) return table[(position + 0.5) | 0];
  const index = position | 0;
  return table[index] + (position - index) * (table[index + 1] - table[index]);
}

/** The sample's own distribution, with tails that go on past its extremes as fresh data will. */
export function fitMarginal(sample: Float64Array): Marginal {
  const sorted = sample.slice().sort();
  const inverse = quantileFunction(sorted);
  const table = new Float64Array(2 * REACH * PER_UNIT + 2).map((_, i) => inverse(normalCdf(i / PER_UNIT - REACH)));
  return { table, stepped: hasFewValues(sorted) || lowestShare(sorted) > 0.2 };
}

/** The share of a sorted sample that is at its minimum, as the zeros of a sparse metric are. */
export function lowestShare(sorted: Float64Array): number {
  return (sorted.lastIndexOf(sorted[0]) + 1) / sorted.length;
}

export function hasFewValues(sorted: Float64Array): boolean {
  let distinct = 1;
  for (let i = 1; i < sorted.length && distinct < FEW_VALUES; i++) if (sorted[i] !== sorted[i - 1]) distinct++;
  return distinct < FEW_VALUES;
}

function quantileFunction(sorted: Float64Array): (share: number) => number {
  const { length } = sorted;
  if (hasFewValues(sorted)) {
    const kept = withoutStrays(sorted);
    return (share) => kept[Math.min(kept.length - 1, Math.floor(share * kept.length))];
  }
  const atFloor = lowestShare(sorted);
  if (atFloor > 0.2) {
    const above = quantileFunction(sorted.subarray(Math.round(atFloor * length)));
    return (share) => (share <= atFloor ? sorted[0] : Math.max(sorted[0], above((share - atFloor) / (1 - atFloor))));
  }
  const inner = (share: number): number => quantile(sorted, clamp((share * length - 0.5) / (length - 1), 0, 1));
  const edge = Math.max(UNTRUSTED, FEWEST_BEYOND / length);
  const upper = fitTail((beyond) => inner(1 - beyond), edge, length);
  const lower = fitTail((beyond) => -inner(beyond), edge, length);
  return (share) => (share < edge ? -lower(share) : share > 1 - edge ? upper(1 - share) : inner(share));
}

/** Drops values far outside the trusted range. If that range is one value, the rare ones are all the signal there is. */
function withoutStrays(sorted: Float64Array): Float64Array {
  const untrusted = Math.floor(UNTRUSTED * sorted.length);
  const [low, high] = [sorted[untrusted], sorted[sorted.length - 1 - untrusted]];
  return high > low ? sorted.filter((value) => Math.abs(value - (low + high) / 2) <= 3 * (high - low)) : sorted;
}

/**
 * Continues an upper tail beyond the share `edge`, as Tukey's h distribution: z·exp(h·z²/2) from the median, which is
 * normal at h = 0 and otherwise a power law of index 1/h. Both functions take the share of values beyond a point.
 */
function fitTail(observed: (beyond: number) => number, edge: number, length: number): (beyond: number) => number {
  const median = observed(0.5);
  const start = observed(edge);
  const outer = -normalQuantile(edge);
  const inner = 0.64 * outer;
  const inside = observed(normalCdf(-inner));
  const measured = (2 * Math.log(((start - median) / (inside - median)) * 0.64)) / (outer ** 2 - inner ** 2);
  const h = inside > median ? (Math.min(HEAVIEST, STEEPENING * measured) * length) / (length + 100) : 0;
  const excess = (beyond: number): number => {
    const z = -normalQuantile(Math.max(beyond, 1e-12));
    if (h <= 0) return ((start - inside) * (z - outer)) / (outer - inner);
    return (start - median) * ((z / outer) * Math.exp((h * (z * z - outer * outer)) / 2) - 1);
  };
  // Outliers can lengthen the untrusted end but not shorten it. So if it is far too short for this tail, as with a
  // ceiling or a second mode, that is believed.
  const check = Math.max(edge / 5, 1 / length);
  const seen = (observed(check) - start) / excess(check);
  const damping = edge * length >= 2 * FEWEST_BEYOND && seen < 0.4 ? seen / 0.4 : 1;
  return (beyond) => start + damping * excess(beyond);
}
