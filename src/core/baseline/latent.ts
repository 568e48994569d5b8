// Dependence is modelled on normal scores (a Gaussian copula), which leaves each column's own distribution free.
import { fitAutoregression, innovations } from '../detectors/auto/autoregression';
import { cholesky } from '../math/cholesky';
import { normalQuantile } from '../math/normal';

/** Keeps a random walk's fit stationary, with a memory of about a thousand steps. */
const DAMPING = 0.999;
/** Scores with less variance than this have so many ties that their correlations understate the latent ones. */
const TIED = 0.9;

/** A normal autoregression of variance 1. */
export interface Memory {
  coefficients: number[];
  innovationSd: number;
}

/** What drove one column at each row of its history, NaN where unknown, and the variance of its normal scores. */
export interface Shocks {
  values: Float64Array;
  resolution: number;
}

/** `rows` says where each value of `noise` is in a history of `length` rows. */
export function fitMemory(noise: Float64Array, rows: number[], length: number, levels: number): [Memory, Shocks] {
  const scores = normalScores(noise);
  const resolution = meanProduct(scores, scores).mean / Math.max(0.5, 1 - 2 / scores.length);
  let coefficients = resolution > 0 ? fitAutoregression(scores, levels) : [];
  const values = new Float64Array(length).fill(NaN);
  innovations(scores, coefficients).forEach((shock, i) => (values[rows[i]] = shock));
  if (coefficients.length > 0 && resolution < TIED) {
    const { mean, count } = meanProduct(scores.subarray(1), scores);
    coefficients = [latentCorrelation(mean / resolution, resolution, count)];
  }
  coefficients = coefficients.map((coefficient, lag) => coefficient * DAMPING ** (lag + 1));
  return [
    { coefficients, innovationSd: 1 / Math.sqrt(varianceGain(coefficients)) },
    { values, resolution },
  ];
}

/** The lower-triangular matrix that gives independent shocks the columns' correlation; absent when they have none. */
export function fitMixing(shocks: Shocks[]): Float64Array | undefined {
  const size = shocks.length;
  const variances = shocks.map(({ values }) => meanProduct(values, values).mean);
  const matrix = new Float64Array(size * size);
  let related = false;
  for (let i = 0; i < size; i++) {
    matrix[i * size + i] = 1;
    for (let j = 0; j < i; j++) {
      const { mean, count } = meanProduct(shocks[i].values, shocks[j].values);
      const resolution = Math.sqrt(shocks[i].resolution * shocks[j].resolution);
      matrix[i * size + j] = latentCorrelation(mean / Math.sqrt(variances[i] * variances[j]), resolution, count);
      related ||= matrix[i * size + j] !== 0;
    }
  }
  if (!related) return undefined;
  const lower = new Float64Array(size * size);
  cholesky(matrix, size, lower);
  // Correlations taken pair by pair need not fit together; scaling the rows keeps each shock's variance at 1.
  for (let i = 0; i < size; i++) {
    const row = lower.subarray(i * size, (i + 1) * size);
    const norm = Math.hypot(...row);
    row.set(row.map((entry) => entry / norm));
  }
  return lower;
}

/** Each value's expected normal score, given its rank. Tied values share theirs. */
export function normalScores(values: Float64Array): Float64Array {
  const sorted = values.slice().sort();
  const scores = new Float64Array(sorted.length);
  const density = (rank: number): number => Math.exp(-(normalQuantile(rank / sorted.length) ** 2) / 2);
  for (let from = 0, to = 1, below = 0; from < sorted.length; from = to++) {
    while (sorted[to] === sorted[from]) to++;
    const above = density(to);
    scores[from] = ((below - above) * sorted.length) / (to - from) / Math.sqrt(2 * Math.PI);
    below = above;
  }
  return values.map((value) => {
    let [low, high] = [0, sorted.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sorted[middle] < value) low = middle + 1;
      else high = middle;
    }
    return scores[low];
  });
}

/**
 * Undoes the weakening of a correlation by ties, and returns 0 for one within two standard errors of 0.
 * The curve is Sheppard's arcsine law for two fair coins, the identity without ties, and has the right slope at 0.
 */
function latentCorrelation(observed: number, resolution: number, count: number): number {
  if (!(Math.abs(observed) > 2 / Math.sqrt(count))) return 0;
  const linear = Math.min(1, resolution);
  let [low, high] = [0, 1];
  for (let halving = 0; halving < 50; halving++) {
    const rho = (low + high) / 2;
    const weakened = linear * rho + ((1 - linear) * (Math.asin(rho) - rho)) / (Math.PI / 2 - 1);
    if (weakened < Math.abs(observed)) low = rho;
    else high = rho;
  }
  return Math.sign(observed) * low;
}

function meanProduct(first: Float64Array, second: Float64Array): { mean: number; count: number } {
  let [sum, count] = [0, 0];
  for (let i = 0; i < first.length; i++) {
    const product = first[i] * second[i];
    if (Number.isNaN(product)) continue;
    sum += product;
    count += 1;
  }
  return { mean: sum / Math.max(1, count), count };
}

/** The variance of an autoregression over that of its shocks, by the Levinson recursion run backwards. */
function varianceGain(coefficients: number[]): number {
  if (coefficients.length === 0) return 1;
  const last = coefficients[coefficients.length - 1];
  const left = 1 - last * last;
  return varianceGain(coefficients.slice(0, -1).map((c, i, lower) => (c + last * lower.at(-1 - i)!) / left)) / left;
}
