import { normalQuantile } from './normal';

// Counts by inverting the distribution function: one uniform number each, and a higher rate never gives a lower count.
// That keeps variants on the same luck.

/** Above this mean, a Cornish–Fisher quantile is as good as the exact sum and much quicker. */
const LARGE = 30;

function nearNormalCount(mean: number, variance: number, thirdOverVariance: number, u: number): number {
  const z = normalQuantile(u);
  // Rounding adds a twelfth to the variance (Sheppard's correction).
  return Math.max(0, Math.round(mean + Math.sqrt(variance - 1 / 12) * z + (thirdOverVariance * (z * z - 1)) / 6));
}

export function poissonQuantile(rate: number, u: number): number {
  if (rate > LARGE) return nearNormalCount(rate, rate, 1, u);
  let mass = Math.exp(-rate);
  let count = 0;
  for (let left = u - mass; left > 0 && mass > 0; left -= mass) mass *= rate / ++count;
  return count;
}

export function binomialQuantile(trials: number, p: number, u: number): number {
  if (p > 0.5) return trials - binomialQuantile(trials, 1 - p, 1 - u);
  const mean = trials * p;
  if (mean > LARGE) return Math.min(trials, nearNormalCount(mean, mean * (1 - p), 1 - 2 * p, u));
  const odds = p / (1 - p);
  let mass = Math.exp(trials * Math.log1p(-p));
  let count = 0;
  for (let left = u - mass; left > 0 && count < trials && mass > 0; left -= mass) {
    mass *= (odds * (trials - count)) / ++count;
  }
  return count;
}
