import { OCTAVES } from '../glr-focus';
import { mean, NORMAL_MAD, quantile, sortedSample } from './sample-statistics';

const FEWEST_BLOCKS = 12;
/** Standard errors by which a measured variance must exceed independent noise's before it is believed. */
const SURE = 2.5;
/** A squared standard normal, limited to the first, has the second as its mean. */
const HUBER_LIMIT = 2.25;
const HUBER_MEAN = 0.7785;

/** A series in units in which independent noise has variance 1 / weight. */
export interface Standardised {
  noise: Float64Array;
  /** The fitted levels that were taken out of the noise. */
  levels?: Float64Array;
  weights?: Float64Array;
  /** Whether there is already reason to expect wander, so that less proof of it will do. */
  suspected?: boolean;
}

/**
 * How many times more a mean of 1, 2, 4, 8… values varies than it would in independent noise: the slow movement
 * that real metrics have and that no short autoregression captures. The last entry holds for longer means too.
 */
export function measureWander({ noise, levels, weights, suspected }: Standardised): number[] {
  const { length } = noise;
  const centre = mean(noise, weights);
  const weight = new Float64Array(length + 1);
  const within = new Float64Array(length + 1);
  const whole = new Float64Array(length + 1);
  for (let i = 0; i < length; i++) {
    const w = weights ? weights[i] : 1;
    weight[i + 1] = weight[i] + w;
    within[i + 1] = within[i] + w * (noise[i] - centre);
    whole[i + 1] = whole[i] + w * (noise[i] + (levels ? levels[i] : 0));
  }

  const factors = [1];
  for (let size = 2; size * FEWEST_BLOCKS <= length; size *= 2) {
    const blocks = length / size;
    const stride = size / 2;
    const floor = factors[factors.length - 1];
    let squares = 0;
    let count = 0;
    for (let at = 0; at + size <= length; at += stride, count++) {
      // The limit stops one burst that no level was fitted to from hiding itself.
      squares += Math.min(16 * floor, (within[at + size] - within[at]) ** 2 / (weight[at + size] - weight[at]));
    }
    // Fitted levels soak up slow movement along with real changes. The typical difference between neighbouring
    // blocks sees the first and not the second, which touch few blocks; its centre is a steady trend.
    const contrast = (i: number): number => {
      const at = i * stride + size;
      const early = weight[at] - weight[at - size];
      const late = weight[at + size] - weight[at];
      return (
        ((whole[at + size] - whole[at]) / late - (whole[at] - whole[at - size]) / early) /
        Math.sqrt(1 / early + 1 / late)
      );
    };
    const typical = levels ? robustVariance(count - 2, contrast) : 0;
    const sure = floor > 1.5 || suspected ? 0 : SURE;
    factors.push(
      Math.max(
        floor,
        believed(squares / count, (sure * 1.25) / Math.sqrt(blocks)),
        believed(typical, (sure * 1.7) / Math.sqrt(Math.min(blocks, 1000))),
      ),
    );
  }
  return extended(factors);
}

/** Raises wander so that a shift by less than about `sigmas` of one value's noise never counts, however long it lasts. */
export function withTolerance(wander: readonly number[], sigmas: number): number[] {
  const floor = (octave: number): number => (sigmas * sigmas * 2 ** octave) / 64;
  return Array.from({ length: OCTAVES }, (_, i) => Math.max(wander[Math.min(i, wander.length - 1)], floor(i)));
}

/** Huber's proposal 2, which unlike a median is not misled by the few values that sums of clicks take. */
function robustVariance(length: number, valueAt: (index: number) => number): number {
  const sorted = sortedSample(length, valueAt, 1000);
  const centre = quantile(sorted, 0.5);
  let variance = Math.max(1, ((quantile(sorted, 0.75) - quantile(sorted, 0.25)) / (2 * NORMAL_MAD)) ** 2);
  for (let round = 0; round < 4; round++) {
    let squares = 0;
    for (const value of sorted) squares += Math.min((value - centre) ** 2, HUBER_LIMIT * variance);
    variance = squares / sorted.length / HUBER_MEAN;
  }
  return variance;
}

function believed(factor: number, margin: number): number {
  return Math.log(factor) > margin ? factor : 1;
}

/** Growth that had not stopped at the longest blocks measured is taken to go on, for as long as the series does. */
function extended(factors: number[]): number[] {
  const last = factors[factors.length - 1];
  const growth = Math.sqrt(last / factors[Math.max(0, factors.length - 3)]);
  return last === 1 ? [1] : [...factors, ...[1, 2, 3, 4].map((octaves) => last * Math.min(growth, 4) ** octaves)];
}
