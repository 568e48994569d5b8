import type { Estimate } from './result';

export const NO_ESTIMATE: Estimate = { mean: null, low: null, high: null, n: 0 };

const Z = 1.959964;
const SMALL_T = [12.706, 4.303, 3.182, 2.776, 2.571];

/** The 97.5th percentile of Student's t: from a table, then by Fisher's expansion (Abramowitz and Stegun 26.7.5). */
export function tQuantile(freedom: number): number {
  if (freedom <= SMALL_T.length) return SMALL_T[freedom - 1];
  return Z + 2.372272 / freedom + 2.822499 / freedom ** 2 + 2.55585 / freedom ** 3 + 1.589534 / freedom ** 4;
}

/** The mean of the values that are not NaN, with a t interval. */
export function estimate(values: ArrayLike<number>): Estimate {
  let [n, mean, squares] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    const deviation = values[i] - mean;
    mean += deviation / ++n;
    squares += deviation * (values[i] - mean);
  }
  if (n === 0) return NO_ESTIMATE;
  const half = Number.isFinite(squares) ? halfWidth(n, squares) : hugeHalfWidth(values);
  // Values that cancel leave a speck of rounding.
  if (Math.abs(mean) < 1e-12 * half) mean = 0;
  return { mean, low: mean - half, high: mean + half, n };
}

/** For values whose squares overflow. */
function hugeHalfWidth(values: ArrayLike<number>): number {
  const scale = 2 ** 600;
  const { mean, high } = estimate(Float64Array.from(values, (value) => value / scale));
  return (high! - mean!) * scale;
}

export function halfWidth(n: number, squares: number): number {
  return n < 2 ? 0 : tQuantile(n - 1) * Math.sqrt(squares / (n - 1) / n);
}

/** For a share of replicates. Wilson's interval has a width even when none or all of them count. */
export function shareEstimate(values: Float64Array): Estimate {
  const plain = estimate(values);
  const { mean, n } = plain;
  if (mean === null || n < 2) return plain;
  if (values.some((value) => value > 0 && value < 1))
    return { ...plain, low: Math.max(0, plain.low!), high: Math.min(1, plain.high!) };
  const share = Math.round(mean * n) / n;
  const pull = (Z * Z) / n;
  const centre = (share + pull / 2) / (1 + pull);
  const half = Math.sqrt(pull * share * (1 - share) + (pull * pull) / 4) / (1 + pull);
  return { mean: share, low: share === 0 ? 0 : centre - half, high: share === 1 ? 1 : centre + half, n };
}

/** `a` less `b`, replicate by replicate, over those that both have. */
export function pairedDifference(a: Float64Array, b: Float64Array): Estimate {
  return estimate(a.subarray(0, b.length).map((value, i) => value - b[i]));
}

/** The ratio of two means over the same replicates, with the delta method's interval. */
export function ratioEstimate(top: Float64Array, bottom: Float64Array): Estimate {
  const [over, under] = [estimate(top).mean, estimate(bottom).mean];
  if (over === null || !under) return NO_ESTIMATE;
  const ratio = over / under;
  return estimate(top.map((value, i) => ratio + (value - ratio * bottom[i]) / under));
}

export function excludesZero({ low, high, n }: Estimate): boolean {
  return n > 1 && (low! > 0 || high! < 0);
}

export function total(values: Float64Array): number {
  return values.reduce((sum, value) => (Number.isNaN(value) ? sum : sum + value), 0);
}
