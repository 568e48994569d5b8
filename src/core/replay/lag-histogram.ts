import { DAY_MS } from '../duration';
import { solvePositive } from '../math/cholesky';
import { CONVINCING, type CountSeries } from './estimate-lag';
import { Lag, type LagLaw } from './lag';

/** Bins are this share of the mean delay wide up to twice that delay, and then widen until `REACH` times it. */
const FINEST = 1 / 12;
const WIDENING = 1.3;
const REACH = 12;
/** The rate's own cycles, per day, which would otherwise pass for a delay of the traffic's. */
const CYCLES = [1 / 7, 2 / 7, 1, 2, 3];
/** Terms of the regression: the given law's fit, that times each cycle's cosine and sine, then the bins. */
const FIRST_BIN = 1 + 2 * CYCLES.length;
/** A bin's share is expected to differ from the given law's by about that share and this much more. */
const LEEWAY = 0.01;

/** The weighted sums of products of the terms, with the counts as one more: the lower triangle. */
interface Products {
  size: number;
  sums: Float64Array;
  rows: number;
}

/**
 * A surge shows the whole shape of a delay, and any misfit of it then reads as a change in the rate. This fits the
 * shape freely, by ridge regression towards `law`. It returns `law` itself unless the shape fitted to each half of the
 * data predicts the other half clearly better. `timesMs` is NaN where rows have no time.
 */
export function refineLag(series: readonly CountSeries[], law: LagLaw, timesMs: Float64Array): LagLaw {
  if (law.mean === 0 || timesMs.length < 10 * REACH * law.mean) return law;
  const edges = edgesFor(law.mean);
  const size = FIRST_BIN + edges.length;
  const halves = [0, 1].map((): Products => ({ size, sums: new Float64Array(size * size), rows: 0 }));
  for (const one of series) addProducts(halves, one, law, edges, timesMs);
  const [even, odd] = halves;
  const whole = { size, sums: even.sums.map((sum, i) => sum + odd.sums[i]), rows: even.rows + odd.rows };
  const dispersion = misfit(whole, fitCycles(whole)) / whole.rows;
  if (Math.min(even.rows, odd.rows) < 2 * size || !(dispersion > 0)) return law;

  const prior = sharesOf(law, edges);
  const gain = (fitted: Products, tested: Products): number =>
    misfit(tested, fitCycles(fitted)) - misfit(tested, fitBins(fitted, prior, dispersion));
  if (!(gain(even, odd) + gain(odd, even) > CONVINCING * dispersion)) return law;

  const found = [...fitBins(whole, prior, dispersion).subarray(FIRST_BIN, size - 1)];
  const total = found.reduce((sum, share) => sum + share);
  const shares = found.map((share) => share / total);
  const mean = shares.reduce((sum, share, bin) => sum + (share * (edges[bin] + edges[bin + 1] - 1)) / 2, 0);
  return { ...law, mean: Number(mean.toPrecision(3)), histogram: { edges, shares } };
}

function edgesFor(mean: number): number[] {
  const edges = [0];
  for (let edge = 0; edge < REACH * mean + 1; edges.push(edge))
    edge += Math.ceil(edge < 2 * mean ? FINEST * mean : (WIDENING - 1) * edge);
  return edges;
}

/** The law's response to a single chance, by bin. */
function sharesOf(law: LagLaw, edges: readonly number[]): number[] {
  const lag = new Lag(law);
  while (Number.isNaN(lag.next(0)));
  return edges.slice(1).map((end, bin) => {
    let share = 0;
    for (let step = edges[bin]; step < end; step++) share += lag.next(step === 0 ? 1 : 0);
    return share;
  });
}

/** Blocks of rows go to the two halves in turn, each at its own rate, so that real changes in it do little harm. */
function addProducts(
  halves: readonly Products[],
  { counts, chances }: CountSeries,
  law: LagLaw,
  edges: readonly number[],
  timesMs: Float64Array,
): void {
  const lag = new Lag(law);
  const before = new Float64Array(counts.length + 1);
  const exposures = new Float64Array(counts.length);
  for (let row = 0, last = 0; row < counts.length; row++) {
    if (chances[row] >= 0) last = chances[row];
    before[row + 1] = before[row] + last;
    const exposure = lag.next(last);
    exposures[row] = counts[row] >= 0 && chances[row] >= 0 ? exposure : NaN;
  }
  const reach = edges[edges.length - 1];
  const blockRows = Math.max(100, 2 * reach);
  const terms = new Float64Array(halves[0].size);
  for (let from = reach, block = 0; from < counts.length; from += blockRows, block++) {
    const rows = Array.from({ length: Math.min(blockRows, counts.length - from) }, (_, i) => from + i).filter(
      (row) => exposures[row] > 0,
    );
    const sumOf = (values: Float64Array): number => rows.reduce((sum, row) => sum + values[row], 0);
    const rate = sumOf(counts) / sumOf(exposures);
    if (!(rate > 0)) continue;
    // The floor keeps an outage, where the law expects next to nothing, from outweighing all other rows.
    const floor = sumOf(counts) / rows.length / 20;
    for (const row of rows) {
      const fit = (terms[0] = rate * exposures[row]);
      for (let i = 0; i < CYCLES.length; i++) {
        const angle = 2 * Math.PI * (((CYCLES[i] * timesMs[row]) / DAY_MS) % 1);
        terms[1 + 2 * i] = fit * Math.cos(angle) || 0;
        terms[2 + 2 * i] = fit * Math.sin(angle) || 0;
      }
      for (let bin = 0; bin < edges.length - 1; bin++) {
        const inBin = before[row + 1 - edges[bin]] - before[row + 1 - edges[bin + 1]];
        terms[FIRST_BIN + bin] = (rate * inBin) / (edges[bin + 1] - edges[bin]);
      }
      terms[terms.length - 1] = counts[row];
      addRow(halves[block % 2], terms, 1 / Math.max(fit, floor));
    }
  }
}

function addRow(products: Products, terms: Float64Array, weight: number): void {
  const { size, sums } = products;
  for (let i = 0; i < size; i++) {
    const term = weight * terms[i];
    for (let j = 0; j <= i; j++) sums[i * size + j] += term * terms[j];
  }
  products.rows += 1;
}

function productOf({ size, sums }: Products, i: number, j: number): number {
  return sums[Math.max(i, j) * size + Math.min(i, j)];
}

/** The weighted squares of the residuals. The last coefficient is the counts' own, −1. */
function misfit(products: Products, coefficients: Float64Array): number {
  let sum = 0;
  coefficients.forEach((a, i) => coefficients.forEach((b, j) => (sum += a * b * productOf(products, i, j))));
  return sum;
}

function fitCycles(products: Products): Float64Array {
  return regress(products, [{ term: 0, mean: 0, weight: 0 }]);
}

/** Bins whose share comes out negative are dropped, the worst first, until none does. */
function fitBins(products: Products, shares: readonly number[], dispersion: number): Float64Array {
  let bins = shares.map((mean, bin) => ({ term: FIRST_BIN + bin, mean, weight: dispersion / (mean + LEEWAY) ** 2 }));
  for (;;) {
    const coefficients = regress(products, bins);
    const worst = bins.reduce((a, b) => (coefficients[b.term] < coefficients[a.term] ? b : a));
    if (!(coefficients[worst.term] < 0) || bins.length === 1) return coefficients;
    bins = bins.filter((bin) => bin !== worst);
  }
}

/** Least squares on the cycles and on some other terms, each of which is pulled to a mean with some weight. */
function regress(products: Products, others: readonly { term: number; mean: number; weight: number }[]): Float64Array {
  const counts = products.size - 1;
  const used = [...Array.from({ length: FIRST_BIN - 1 }, (_, i) => ({ term: i + 1, mean: 0, weight: 0 })), ...others];
  const solution = solvePositive(
    used.flatMap((a) => used.map((b) => productOf(products, a.term, b.term) + (a === b ? a.weight : 0))),
    used.map(({ term, mean, weight }) => productOf(products, term, counts) + weight * mean),
  );
  const coefficients = new Float64Array(products.size);
  used.forEach(({ term }, i) => (coefficients[term] = solution[i]));
  coefficients[counts] = -1;
  return coefficients;
}
