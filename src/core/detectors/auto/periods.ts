import { fitAutoregression } from './autoregression';
import { mean, median } from './sample-statistics';
import { periodogram, powerAt } from './spectrum';

/** Longer series are searched twice: their start at full resolution, and their whole in block means. */
const LONGEST_TRANSFORM = 16_384;
const FEWEST_CYCLES = 3;
/** Periods that people and clocks produce, whose multiples are preferred where the data can hardly tell. */
const ROUND_PERIODS = [1440, 168, 24, 100, 10, 1];

interface Peak {
  frequency: number;
  /** The power of the noise around it, per value. */
  noise: number;
}

/** The periods, in steps, of the peaks that stand out most in the spectrum. NaN marks a missing value. */
export function* likelyPeriods(values: Float64Array): Generator<number> {
  const centre = mean(values);
  const centred = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) centred[i] = values[i] - centre || 0;
  const block = Math.ceil(values.length / LONGEST_TRANSFORM);
  for (const peak of clearestPeaks(centred.subarray(0, LONGEST_TRANSFORM), 1))
    yield periodOf(centred, peak, LONGEST_TRANSFORM);
  if (block === 1) return;
  for (const peak of clearestPeaks(blockMeans(centred, block), block)) yield periodOf(centred, peak, values.length);
}

/** Refines a peak that was seen in the first `seen` values. */
function periodOf(centred: Float64Array, peak: Peak, seen: number): number {
  let { frequency } = peak;
  // Each round is exact enough to start one on four times the data.
  for (let length = seen; ; length *= 4) {
    frequency = sharpen(centred.subarray(0, length), frequency);
    if (length >= centred.length) break;
  }
  const cycles = frequency * centred.length;
  // What noise, and leakage from the series' ends, can add to the peak at a slightly wrong period.
  const best = powerAt(centred, frequency);
  const slack = Math.max(5 * peak.noise * centred.length, Math.min(0.05, 2 / cycles ** 2) * best);
  let chosen = { period: 1 / frequency, merit: best };
  for (const unit of ROUND_PERIODS) {
    const period = unit * Math.round(1 / frequency / unit);
    if (Math.abs(centred.length / period - cycles) > 0.3) continue;
    const merit = powerAt(centred, 1 / period) + slack * (1 + Math.log(unit) / 5);
    if (merit >= chosen.merit) chosen = { period, merit };
  }
  return chosen.period;
}

function blockMeans(values: Float64Array, block: number): Float64Array {
  const means = new Float64Array(Math.floor(values.length / block));
  for (let i = 0; i < means.length; i++) means[i] = mean(values.subarray(i * block, (i + 1) * block));
  return means;
}

/** The peak of most power, and the one farthest above the noise, which differ when slow movement is strong. */
function clearestPeaks(values: Float64Array, block: number): Peak[] {
  const { length } = values;
  if (length < 24) return [];
  const centre = mean(values);
  // Slow movement would leak into every frequency, and hide peaks there, unless it is filtered out first.
  const carried = Math.max(
    0,
    fitAutoregression(
      values.map((value) => value - centre),
      1,
      1,
    )[0] ?? 0,
  );
  const filtered = values.slice(1).map((value, i) => value - carried * values[i]);
  const offset = mean(filtered);
  const level = filtered.map((value) => value - offset);
  const size = 2 ** Math.ceil(Math.log2(2 * length));
  const power = periodogram(level, size);
  const padding = size / length;
  const noise = noiseFloor(power, padding);
  const needed = Math.log(length) + 3;
  const heightAt = (k: number): number => power[k] / noise[k];

  const response = (k: number): number => 1 + carried ** 2 - 2 * carried * Math.cos((2 * Math.PI * k) / size);
  const strength = (k: number): number => power[k] / response(k);
  let strongest = 0;
  let tallest = 0;
  for (let k = Math.floor(FEWEST_CYCLES * padding); k < power.length; k++) {
    if (!(heightAt(k) > needed) || power[k] < power[k - 1] || power[k] < power[k + 1]) continue;
    if (strongest === 0 || strength(k) > strength(strongest)) strongest = k;
    if (tallest === 0 || heightAt(k) > heightAt(tallest)) tallest = k;
  }
  return [...new Set([strongest, tallest])].filter(Boolean).map((best) => {
    // A spike that recurs has many harmonics of like power, and the best need not be the first.
    let divisor = 1;
    for (let m = 2; m <= 64 && best / m >= FEWEST_CYCLES * padding; m++) {
      const k = Math.round(best / m);
      if (strength(k) > strength(best) / 4 && heightAt(k) > needed && best - k > 4 * padding) divisor = m;
    }
    return { frequency: best / divisor / size / block, noise: (noise[best] / response(best) / length) * block };
  });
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
