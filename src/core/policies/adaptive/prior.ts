import type { RewardRange } from '../reward-range';
import type { Regimes } from './regimes';

// What the vague guess is worth, in arms, for the prior's centre and for its variance.
const CENTRE_WEIGHT = 2;
const VARIANCE_WEIGHT = 10;
/** The guess's variance over the square of a click's. At 4/3 it would be exactly uniform around one half. */
const VAGUENESS = 1.2;
/** The fewest hits, and misses, in the prior. With fewer its density piles up at an end. */
const LEAST_HITS = 0.8;

/**
 * The Beta prior of a rate that has just changed: the arms as they now stand, blended with a vague guess.
 * For clicks the guess is uniform around a rate of one half, and about exponential around a low one.
 */
export function fitPrior(arms: readonly { regimes: Regimes }[], range: RewardRange): { hits: number; trials: number } {
  const { scale } = range.state;
  let mean = 0;
  let square = 0;
  for (const { regimes } of arms) {
    mean += regimes.mean / arms.length;
    square += (regimes.mean ** 2 + regimes.variance) / arms.length;
  }
  const served = (range.place(scale.mean) * scale.count + 1) / (scale.count + 2);
  const blend = (mean * arms.length + served / 2) / (arms.length + 0.5);
  const centre = 1 / (1 + (1 / blend - 1) ** ((arms.length + 1) / (arms.length + 1 + CENTRE_WEIGHT)));
  const most = centre * (1 - centre);
  const guess = (VAGUENESS * most * most) / range.typicalWorth();
  const spread = Math.max(0, square - mean * mean) + (mean - centre) ** 2;
  const variance = guess + ((spread - guess) * arms.length) / (arms.length + VARIANCE_WEIGHT);
  const trials = Math.max(most / variance - 1, LEAST_HITS / Math.min(centre, 1 - centre));
  return { hits: centre * trials, trials };
}
