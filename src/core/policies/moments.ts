import type { Feedback } from './policy';

export type Rewards = Pick<Feedback, 'count' | 'sum' | 'sumOfSquares'>;

/** The weight, mean and sum of squared deviations of some rewards. Deviations keep their precision at any offset. */
export interface Moments {
  count: number;
  mean: number;
  scatter: number;
}

/** The moments of all arms' rewards together, from which policies take their units. */
export interface RewardScale extends Moments {
  /** Whether every reward so far was 0 or 1. */
  binary: boolean;
}

/** A batch's scatter is a difference of two rounded numbers; under this share of them it is only rounding. */
const ROUNDING = 1e-14;

export function noMoments(): Moments {
  return { count: 0, mean: 0, scatter: 0 };
}

export function noRewardScale(): RewardScale {
  return { count: 0, mean: 0, scatter: 0, binary: true };
}

/** The sum of squared deviations of a batch from its own mean. */
export function scatterOf({ count, sum, sumOfSquares }: Rewards): number {
  const scatter = sumOfSquares - (sum * sum) / count;
  return scatter > ROUNDING * sumOfSquares ? scatter : 0;
}

/** Chan, Golub and LeVeque (1979), Updating formulae and a pairwise algorithm for computing sample variances. */
export function addRewards(moments: Moments, rewards: Rewards): void {
  const { count, sum } = rewards;
  const gap = sum / count - moments.mean;
  const share = count / (moments.count + count);
  moments.scatter += gap * gap * share * moments.count + (count === 1 ? 0 : scatterOf(rewards));
  moments.mean += gap * share;
  moments.count += count;
}

export function addToScale(scale: RewardScale, rewards: Rewards): void {
  addRewards(scale, rewards);
  if (rewards.sum !== rewards.sumOfSquares || rewards.sum > rewards.count) scale.binary = false;
}

export function discountMoments(moments: Moments, factor: number): void {
  moments.count *= factor;
  moments.scatter *= factor;
}

/**
 * The variance of all rewards. While they have all been equal it is a placeholder: every estimate is then equal too,
 * so any positive value leaves the choice to the arms' uncertainty alone.
 */
export function varianceOf({ count, scatter }: RewardScale): number {
  return scatter > 0 ? scatter / count : 1;
}
