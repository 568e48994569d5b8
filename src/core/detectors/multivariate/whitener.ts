import { cholesky } from '../../math/cholesky';
import { positivePart } from '../direction';
import { Moments } from '../moments';
import { isWarm, sdFromDeparture } from '../warmup';
import type { JointParams } from './params';

/** How far, in standard deviations, a column may stray from the others that determine it through rounding alone. */
const ROUNDING = 1e-3;

/**
 * Measures several metrics against a joint baseline that is stated, or learnt in the warm-up and then frozen.
 *
 * A column that is constant, or that earlier ones determine, is *still*: it has no noise of its own. What is
 * measured of it is its departure from the value that it should have, on a scale that the first departure sets.
 * Matrices are row by row.
 */
export class Whitener {
  readonly state;
  /** The last row in standard deviations from the mean; for a still column, its departure. */
  readonly scores: Float64Array;
  /** The same with the correlation taken out, so that its squared length is the Mahalanobis distance. */
  readonly white: Float64Array;
  private readonly moments: Moments[];

  constructor(
    readonly size: number,
    private readonly params: JointParams,
  ) {
    const vector = (): Float64Array => new Float64Array(size);
    this.moments = Array.from({ length: size }, () => new Moments());
    this.scores = vector();
    this.white = vector();
    this.state = {
      moments: this.moments.map(({ state }) => state),
      products: new Float64Array(size * size),
      ready: false,
      /** The columns that are not still. */
      rank: 0,
      /** The least of the columns’; see `Moments.room`. */
      room: 1,
      mean: vector(),
      sd: vector(),
      departureSd: vector(),
      correlation: new Float64Array(size * size),
      lower: new Float64Array(size * size),
    };
    const { baseline } = params;
    if (!baseline) return;
    this.state.mean.set(baseline.mean);
    this.state.sd.set(baseline.sd);
    this.freeze((i, j) => baseline.correlation?.[i][j] ?? Number(i === j));
  }

  isStill(column: number): boolean {
    return this.state.lower[column * this.size + column] === 0;
  }

  /** Sets `scores` and `white`, or returns false when the row went to the warm-up. */
  take(values: Float64Array): boolean {
    const { ready, mean, sd, lower } = this.state;
    if (!ready) {
      this.learn(values);
      return false;
    }
    const { size, scores, white } = this;
    for (let i = 0; i < size; i++) {
      const score = (values[i] - mean[i]) / (sd[i] || 1);
      let rest = score;
      for (let j = 0; j < i; j++) rest -= lower[i * size + j] * white[j];
      const pivot = lower[i * size + i];
      white[i] = pivot > 0 ? rest / pivot : this.departure(i, rest);
      scores[i] = pivot > 0 ? score : white[i];
    }
    return true;
  }

  /**
   * The length of scores that all point one way: their projection on themselves, over its standard deviation.
   * The Mahalanobis length would not do, since it takes a metric that was set to 0 as evidence against its partners.
   */
  oneSidedLength(scores: Float64Array): number {
    const { size } = this;
    const { correlation } = this.state;
    let squares = 0;
    let shared = 0;
    for (let i = 0; i < size; i++) {
      squares += scores[i] * scores[i];
      if (scores[i] === 0 || this.isStill(i)) continue;
      for (let j = 0; j < i; j++) shared += scores[i] * scores[j] * positivePart(correlation[i * size + j]);
    }
    return squares > 0 ? squares / Math.sqrt(squares + 2 * shared) : 0;
  }

  private departure(column: number, rest: number): number {
    const { mean, sd, departureSd, moments } = this.state;
    if (departureSd[column] === 0) {
      if (sd[column] > 0 && Math.abs(rest) < ROUNDING) return 0;
      const level = sd[column] > 0 ? 0 : mean[column];
      departureSd[column] = sdFromDeparture(rest, level, moments[column].count || 1 / ROUNDING);
    }
    return departureSd[column] > 0 ? rest / departureSd[column] : 0;
  }

  private learn(values: Float64Array): void {
    const { size, moments } = this;
    const { products, mean, sd, moments: totals } = this.state;
    for (let i = 0; i < size; i++) {
      moments[i].add(values[i], 1);
      const offset = values[i] - totals[i].origin;
      for (let j = 0; j <= i; j++) products[i * size + j] += offset * (values[j] - totals[j].origin);
    }
    for (let i = 0; i < size; i++) if (!isWarm(moments[i], this.params.warmup)) return;
    mean.set(moments.map((column) => column.mean()));
    sd.set(moments.map((column) => column.sd()));
    this.state.room = Math.min(...moments.map((column) => column.room()));
    this.freeze(this.learntCorrelation.bind(this));
  }

  private learntCorrelation(i: number, j: number): number {
    const { products, sd, moments } = this.state;
    const { count, sum } = moments[i];
    if (sd[i] === 0 || sd[j] === 0) return 0;
    return (products[i * this.size + j] - (sum * moments[j].sum) / count) / (count - 1) / (sd[i] * sd[j]);
  }

  private freeze(correlationOf: (row: number, earlier: number) => number): void {
    const { size, state } = this;
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++)
        state.correlation[i * size + j] = state.correlation[j * size + i] = correlationOf(i, j);
    }
    cholesky(state.correlation, size, state.lower);
    for (let i = 0; i < size; i++) if (!this.isStill(i)) state.rank += 1;
    state.ready = true;
  }
}
