import { normalCdf, normalQuantile } from '../../math/normal';
import { clamp } from './sample-statistics';

/** No value scores beyond this, so a lone outlier is worth 4.5 nats at most: less than any useful threshold. */
export const CLIP = 3;
const TARGETS = Float64Array.from({ length: 6 * CLIP + 1 }, (_, i) => normalCdf(i / 3 - CLIP));
const SLOTS = 32;
/** What a spread that is known from elsewhere counts for, in values. */
const PRIOR_COUNT = 3;

/**
 * Maps a value to its normal score among a sample: the standard normal with the same rank. Whatever the sample's
 * distribution, scores of further values are then close to standard normal, or tamer where values tie.
 * It is a line through a few order statistics, with one more knot at each end that reaches the clip.
 */
export class ScoreTable {
  readonly values = new Float64Array(SLOTS);
  readonly scores = new Float64Array(SLOTS);
  size = 0;
}

export function scoreOf({ values, scores, size }: ScoreTable, value: number): number {
  let above = 0;
  // A binary search with no branch for noise to mispredict.
  for (let half = SLOTS / 2; half > 0; half >>= 1) above += half & -+(values[above + half - 1] < value);
  if (above === 0) return -CLIP;
  if (above === size) return CLIP;
  const low = above - 1;
  return scores[low] + ((value - values[low]) / (values[above] - values[low])) * (scores[above] - scores[low]);
}

/** Fits a table to a sorted sample. `spread` is the standard deviation to expect, which steadies a small one. */
export function fitScores(table: ScoreTable, sorted: Float64Array, spread: number): void {
  const { values, scores } = table;
  const { length } = sorted;
  let last = 0;
  for (const target of TARGETS) {
    const value = sorted[clamp(Math.round(target * (length + 1)) - 1, 0, length - 1)];
    if (last > 0 && value === values[last]) continue;
    last++;
    values[last] = value;
    const rank = (sorted.indexOf(value) + sorted.lastIndexOf(value)) / 2 + 1;
    scores[last] = clamp(normalQuantile(rank / (length + 1)), -CLIP, CLIP);
  }

  const slope = (from: number, to: number): number => (values[to] - values[from]) / (scores[to] - scores[from]) || 0;
  const overall = Math.sqrt((PRIOR_COUNT * spread ** 2 + length * slope(1, last) ** 2) / (PRIOR_COUNT + length));
  // Values that differ only by rounding are the same value.
  const least = Math.max(1e-13 * Math.max(-values[1], values[last]), 1e-300);
  const reach = (score: number, tail: number): number => (CLIP - score) * Math.max(overall, tail) + least;
  values[0] = values[1] - reach(-scores[1], slope(1, Math.min(last, 3)));
  values[last + 1] = values[last] + reach(scores[last], slope(Math.max(1, last - 2), last));
  scores[0] = -CLIP;
  scores[last + 1] = CLIP;
  values.fill(Infinity, last + 2);
  table.size = last + 2;
}
