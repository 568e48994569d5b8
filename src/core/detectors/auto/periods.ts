import { mean, median } from './sample-statistics';
import { periodogram, powerAt } from './spectrum';

/** Longer series are searched twice: their start at full resolution, and their whole in block means. */
const LONGEST_TRANSFORM = 16_384;
const FEWEST_CYCLES = 3;
/** Periods that people and clocks produce, preferred in this order when the data cannot tell them from the best fit. */
const ROUND_PERIODS = [1440, 168, 24, 100, 10, 1];

interface Peak {
  frequency: number;
  /** The power of the noise around it, per value. */
  noise: number;
}

/** The period, in steps, of the clearest peak in the spectrum, if one stands out. NaN marks a missing value. */
export function strongestPeriod(values: Float64Array): number | undefined {
  const centre = mean(values);
  const centred = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) centred[i] = values[i] - centre || 0;
  const block = Math.ceil(values.length / LONGEST_TRANSFORM);
  const fine = clearestPeak(centred.subarray(0, LONGEST_TRANSFORM), 1);
  const peak = fine ?? (block > 1 ? clearestPeak(blockMeans(centred, block), block) : undefined);
  if (!peak) return undefined;
  let { frequency } = peak;
  // Each round is exact enough to start one on four times the data.
  for (let length = fine ? LONGEST_TRANSFORM : values.length; ; length *= 4) {
    frequency = sharpen(centred.subarray(0, length), frequency);
    if (length >= values.length) break;
  }
  const best = powerAt(centred, frequency);
  const enough =
    best - Math.max(5 * peak.noise * values.length, Math.min(0.05, 2 / (frequency * values.length) ** 2) * best);
  const rounded = ROUND_PERIODS.map((unit) => unit * Math.round(1 / frequency / unit));
  const fits = (period: number): boolean =>
    Math.abs(1 / period - frequency) * values.length < 0.3 && powerAt(centred, 1 / period) >= enough;
  return rounded.find(fits) ?? 1 / frequency;
}

function blockMeans(values: Float64Array, block: number): Float64Array {
  const means = new Float64Array(Math.floor(values.length / block));
  for (let i = 0; i < means.length; i++) means[i] = mean(values.subarray(i * block, (i + 1) * block));
  return means;
}

function clearestPeak(values: Float64Array, block: number): Peak | undefined {
  const { length } = values;
  if (length < 24) return undefined;
  // Tilting the line through both ends to level stops a trend from leaking into every frequency.
  const edge = Math.ceil(length / 16);
  const slope = (mean(values.subarray(-edge)) - mean(values.subarray(0, edge))) / (length - edge);
  const centre = mean(values);
  const level = values.map((value, i) => value - centre - slope * (i - length / 2));
  const size = 2 ** Math.ceil(Math.log2(2 * length));
  const power = periodogram(level, size);
  const padding = size / length;
  const noise = noiseFloor(power, padding);
  const needed = Math.log(length) + 3;
  const heightAt = (k: number): number => power[k] / noise[k];

  let best = 0;
  for (let k = Math.floor(FEWEST_CYCLES * padding); k < power.length; k++) {
    const isPeak = power[k] >= power[k - 1] && !(power[k] < power[k + 1]);
    if (isPeak && heightAt(k) > needed && (best === 0 || power[k] > power[best])) best = k;
  }
  if (best === 0) return undefined;
  // A spike that recurs has many harmonics of like power, and the tallest need not be the first.
  let divisor = 1;
  for (let m = 2; m <= 64 && best / m >= FEWEST_CYCLES * padding; m++) {
    const k = Math.round(best / m);
    if (power[k] > power[best] / 4 && heightAt(k) > needed && best - k > 4 * padding) divisor = m;
  }
  return { frequency: best / divisor / size / block, noise: (noise[best] / length) * block };
}

/** The mean power of the noise at each frequency, from medians over bands that widen with it. */
function noiseFloor(power: Float64Array, padding: number): Float64Array {
  const floor = new Float64Array(power.length);
  for (let from = 1; from < power.length;) {
    const to = Math.min(power.length, Math.ceil(from * 1.15));
    const reach = Math.round(Math.max(12 * padding, from / 4));
    const band = power.subarray(Math.max(1, from - reach), to + reach);
    const stride = Math.ceil(band.length / 200);
    floor.fill(median(Math.floor(band.length / stride), (i) => band[i * stride]) / Math.LN2, from, to);
    from = to;
  }
  return floor;
}

/** Climbs to the top of a peak by fitting parabolas. */
function sharpen(values: Float64Array, start: number): number {
  let frequency = start;
  for (const reach of [0.3, 0.1]) {
    const width = reach / values.length;
    const [left, middle, right] = [-width, 0, width].map((offset) => Math.sqrt(powerAt(values, frequency + offset)));
    const bend = 2 * middle - left - right;
    if (bend > 0) frequency += Math.max(-width, Math.min(width, (width * (right - left)) / (2 * bend)));
  }
  return Math.min(0.5, frequency);
}
