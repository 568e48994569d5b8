const SAMPLED = 2000;
/** The median absolute value of a standard normal. */
export const NORMAL_MAD = 0.6745;

/** A sorted sample of `valueAt` over 0 to `length` − 1, without NaN. The stride is irrational, so it follows no season. */
export function sortedSample(length: number, valueAt: (index: number) => number, size = SAMPLED): Float64Array {
  const sample = new Float64Array(Math.max(0, Math.min(length, size)));
  let count = 0;
  for (let i = 0; i < sample.length; i++) {
    const value = valueAt(length <= size ? i : Math.floor(((i * 0.6180339887498949) % 1) * length));
    if (!Number.isNaN(value)) sample[count++] = value;
  }
  return sample.subarray(0, count).sort();
}

export function quantile(sorted: Float64Array, share: number): number {
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)];
  return below + (position % 1) * (sorted[Math.ceil(position)] - below);
}

/** The standard deviation of a normal with the same first and last deciles. */
export function robustSd(sorted: Float64Array): number {
  return (quantile(sorted, 0.9) - quantile(sorted, 0.1)) / 2.563 || 0;
}

export function median(length: number, valueAt: (index: number) => number): number {
  return quantile(sortedSample(length, valueAt), 0.5);
}

/** The mean of the values that are not NaN; 0 if there are none. */
export function mean(values: Float64Array, weights?: Float64Array): number {
  let sum = 0;
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    const weight = weights ? weights[i] : 1;
    sum += weight * values[i];
    total += weight;
  }
  return total > 0 ? sum / total : 0;
}

export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}
