import { SeasonCurve } from '../detectors/auto/season-curve';
import { normalCdf, normalQuantile } from '../math/normal';
import type { Random } from '../random';
import type { Baseline, ColumnBaseline } from './fit';
import { valueAt } from './marginal';
import { noiseScale } from './steady';

/** An endless series like the data that a baseline was fitted to, in which nothing ever changes. */
export class BaselineSampler {
  readonly state: { row: number; pasts: Float64Array[] };
  private readonly columns: (ColumnSampler | undefined)[];
  private readonly shocks: Float64Array;

  constructor(
    private readonly baseline: Baseline,
    private readonly random: Random,
  ) {
    this.columns = baseline.columns.map((column) => column && new ColumnSampler(column, baseline.firstStep, random));
    this.shocks = new Float64Array(this.columns.length);
    this.state = { row: 0, pasts: this.columns.flatMap((column) => (column ? [column.past] : [])) };
  }

  /** Writes the next row. A value is NaN where a rate has no exposure or a column had no history. */
  next(values: Float64Array, weights: Float64Array): void {
    const { columns, shocks } = this;
    const { mixing } = this.baseline;
    const row = this.state.row++;
    for (let i = 0; i < columns.length; i++) {
      let shock = (shocks[i] = this.random.normal());
      if (mixing !== undefined) {
        shock = 0;
        for (let j = 0; j <= i; j++) shock += mixing[i * columns.length + j] * shocks[j];
      }
      values[i] = shock;
      weights[i] = 1;
      const column = columns[i];
      if (column === undefined) values[i] = NaN;
      else column.fill(row, i, values, weights);
    }
  }
}

class ColumnSampler {
  /** The latent normal scores, newest first. */
  readonly past: Float64Array;
  private readonly coefficients: Float64Array;
  private readonly curve: SeasonCurve;

  constructor(
    private readonly column: ColumnBaseline,
    private readonly firstStep: number,
    random: Random,
  ) {
    this.coefficients = Float64Array.from(column.memory.coefficients);
    this.curve = new SeasonCurve(column.seasons);
    // Starting from 0 would make every warm-up calmer than a real one.
    this.past = new Float64Array(this.coefficients.length).fill(random.normal());
  }

  /** Replaces the shock in `values[index]` with the value that it leads to. */
  fill(row: number, index: number, values: Float64Array, weights: Float64Array): void {
    const { past, coefficients } = this;
    const { memory, level, form, weights: loop } = this.column;
    let score = memory.innovationSd * values[index];
    for (let lag = past.length - 1; lag >= 0; lag--) {
      score += coefficients[lag] * past[lag];
      past[lag] = lag > 0 ? past[lag - 1] : score;
    }
    const at = loop === undefined ? row : row % loop.length;
    const weight = loop === undefined ? 1 : loop[at];
    const season = this.curve.at(this.firstStep + at);
    weights[index] = weight;
    if (weight === 0) values[index] = NaN;
    else if (form.kind === 'continuous') {
      const value = level + season + noiseScale(form.powers, level, season, weight) * valueAt(form.noise, score);
      values[index] = Math.max(form.floor, form.whole ? Math.round(value) : value);
    } else if (form.kind === 'count') {
      values[index] = countAt(normalCdf(score), weight * Math.max(0, level + season), form.dispersion) / weight;
    } else values[index] = valueAt(form.values, season === 0 ? score : thinned(score, 1 + season / level));
  }
}

/** The score at which every value above the lowest is `factor` times as frequent. */
function thinned(score: number, factor: number): number {
  return factor > 0 ? -normalQuantile(normalCdf(-score) / factor) : -Infinity;
}

/** A quantile of Katz's (1965) family: binomial, Poisson or negative binomial as `dispersion` is under, at or over 1. */
function countAt(share: number, mean: number, dispersion: number): number {
  const start = mean / dispersion;
  const slope = 1 - 1 / dispersion;
  let mass = Math.exp(slope === 0 ? -mean : (-start * Math.log(dispersion)) / slope);
  // A surge of traffic can make the first term underflow, and by then the count is as good as normal.
  if (mass < 1e-200)
    return Math.round(mean + normalQuantile(Math.min(share, 1 - 1e-12)) * Math.sqrt(mean * dispersion));
  let count = 0;
  for (let left = share - mass; left > 0 && (count < mean || mass > 1e-12); left -= mass) {
    mass *= (start + slope * count) / (count + 1);
    if (mass <= 0) break;
    count += 1;
  }
  return count;
}
