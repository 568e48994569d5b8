import { varianceOf, type Moments, type RewardScale } from './moments';

/**
 * The odds at the quantile of Beta(a, b) that lies `z` standard normal deviations up, for a, b ≥ 1.
 * It inverts Paulson (1942), An approximate normalization of the analysis of variance distribution, and so draws
 * from one normal number where an exact draw takes two gammas. Its error in probability is under 0.015.
 */
function betaOdds(a: number, b: number, z: number): number {
  const u = 1 / (9 * a);
  const v = 1 / (9 * b);
  const top = (1 - u) * (1 - u) - u * z * z;
  const bottom = (1 - v) * (1 - v) - v * z * z;
  if (z > 0 ? bottom <= 0 : top <= 0) return z > 0 ? Infinity : 0;
  const root = ((1 - u) * (1 - v) + z * Math.sqrt(u * bottom + v * (1 - u) * (1 - u))) / bottom;
  return root * root * root * v * 9 * a;
}

export function betaQuantile(a: number, b: number, z: number): number {
  return 1 - 1 / (1 + betaOdds(a, b, z));
}

/** The inverse of `betaQuantile`: how many standard normal deviations up `rate` lies. */
export function betaDeviations(a: number, b: number, rate: number): number {
  const u = 1 / (9 * a);
  const v = 1 / (9 * b);
  const root = Math.cbrt((rate * b) / ((1 - rate) * a));
  return ((1 - v) * root - (1 - u)) / Math.sqrt(v * root * root + u);
}

/**
 * The variance to allow for in one reward of an arm. It is never under that of all rewards, since an arm that has
 * not sold yet looks far steadier than it is. An arm far from the rest on few rewards may just be noisy.
 */
function armVariance({ count, mean, scatter }: Moments, scale: RewardScale): number {
  const gap = mean - scale.mean;
  return Math.max(varianceOf(scale), count > 0 ? scatter / count + (gap * gap) / (count + 1) : 0);
}

/**
 * Ranks an arm by the quantile of its mean's posterior that lies `z` standard normal deviations up.
 * Clicks have a uniform prior. Other rewards have a normal one, worth one reward at the mean of all arms.
 */
export function posteriorScore(arm: Moments, scale: RewardScale, z: number): number {
  const { count, mean } = arm;
  if (scale.binary) return betaOdds(1 + count * mean, 1 + count * (1 - mean), z);
  return (count * (mean - scale.mean)) / (count + 1) + z * Math.sqrt(armVariance(arm, scale) / (count + 1));
}
