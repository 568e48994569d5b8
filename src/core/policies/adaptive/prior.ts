import type { RewardRange } from '../reward-range';
import type { Regimes } from './regimes';

// What the vague guess is worth, in arms, for the prior's centre and for its variance.
const CENTRE_WEIGHT = 2;
const VARIANCE_WEIGHT = 10;
/** The guess's variance over the square of a click's. At 4/3 it would be exactly uniform around one half. */
const VAGUENESS = 1.2;
/** Arms whose variance is under the guess's by more than this factor show that rates here lie close together. */
const ALIKE = 12;
/** What the guess is worth, in arms, against that. */
const ALIKE_WEIGHT = 4;
/** The fewest hits, and misses, in the prior. With fewer its density piles up at an end. */
const LEAST_HITS = 0.8;

/**
 * The Beta prior of a rate that has just changed: the arms as they now stand, blended with a vague guess.
 * For clicks the guess is uniform around a rate of one half, and about exponential around a low one.
 * It narrows where heavy traffic shows the arms to be alike, or it would keep retrying them for gains never seen.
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
  const apart = Math.max(Number.EPSILON * mean * mean, square - mean * mean);
  const trust = arms.length / (arms.length + ALIKE_WEIGHT);
  const doubt = Math.min(1, (ALIKE * apart) / vagueVariance(blend, range)) ** trust;
  const centre = 1 / (1 + (1 / blend - 1) ** ((arms.length + 1) / (arms.length + 1 + CENTRE_WEIGHT * doubt * doubt)));
  const most = centre * (1 - centre);
  const guess = doubt * vagueVariance(centre, range);
  const spread = apart + (mean - centre) ** 2;
  const variance = guess + ((spread - guess) * arms.length) / (arms.length + VARIANCE_WEIGHT);
  const trials = Math.max(most / variance - 1, LEAST_HITS / Math.min(centre, 1 - centre));
  return { hits: centre * trials, trials };
}

function vagueVariance(rate: number, range: RewardRange): number {
  return (VAGUENESS * (rate * (1 - rate)) ** 2) / range.typicalWorth();
}
