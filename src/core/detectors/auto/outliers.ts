import { clamp, median, NORMAL_MAD, quantile, sortedSample } from './sample-statistics';

/** Pulls in the farthest thousandth on each side, in place. That is less than a daily spike takes of five-minute data. */
export function trimExtremes(values: Float64Array): void {
  const sorted = sortedSample(values.length, (i) => values[i], 4000);
  if (sorted.length < 20) return;
  const share = Math.max(0.001, 1 / (sorted.length - 1));
  const low = quantile(sorted, share);
  const high = quantile(sorted, 1 - share);
  if (low < high) for (let i = 0; i < values.length; i++) values[i] = clamp(values[i], low, high);
}

/**
 * Hampel's filter: a value far from the median of the five around it is pulled towards that median.
 * Steps pass untouched.
 */
export function withoutSpikes(values: Float64Array): Float64Array {
  const result = values.slice();
  const { length } = values;
  const limit = (3 * median(length - 1, (i) => Math.abs(values[i + 1] - values[i]))) / (NORMAL_MAD * Math.SQRT2);
  if (length < 5) return result;
  for (let i = 0; i < length; i++) {
    const at = clamp(i, 2, length - 3);
    if (at === i && Math.abs(values[i] - values[i - 2]) < limit && Math.abs(values[i] - values[i + 2]) < limit)
      continue;
    const middle = medianOfFive(values, at);
    // The two values at each end are held against a median that is not around them, so a slope carries them off it.
    const slope = Math.min(Math.abs(values[at] - values[at - 1]), Math.abs(values[at] - values[at + 1]));
    const reach = limit + (limit + slope) * Math.abs(at - i);
    result[i] = clamp(values[i], middle - reach, middle + reach);
  }
  return result;
}

/** Filters the values at `indexes`, unless spikes are so common that they may be the peaks of a short season. */
export function withoutRareSpikes(values: Float64Array, indexes: Int32Array): Float64Array {
  const present = new Float64Array(indexes.length);
  for (let i = 0; i < indexes.length; i++) present[i] = values[indexes[i]];
  const filtered = withoutSpikes(present);
  const result = values.slice();
  let spikes = 0;
  for (let i = 0; i < indexes.length; i++) {
    if (filtered[i] !== present[i]) spikes++;
    result[indexes[i]] = filtered[i];
  }
  return spikes < 0.03 * indexes.length ? result : values;
}

function medianOfFive(values: Float64Array, centre: number): number {
  const { min, max } = Math;
  const low = max(min(values[centre - 2], values[centre - 1]), min(values[centre + 1], values[centre + 2]));
  const high = min(max(values[centre - 2], values[centre - 1]), max(values[centre + 1], values[centre + 2]));
  return clamp(values[centre], min(low, high), max(low, high));
}
