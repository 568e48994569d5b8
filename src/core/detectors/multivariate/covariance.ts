import * as z from 'zod';
import { defineDetector } from '../detector';
import { JointDetector, type Chart } from './joint-detector';
import { correlationEvidence, spreadEvidence } from './moves';
import { checkJointParams, jointParams } from './params';
import type { Whitener } from './whitener';

/** The least standard deviation that a metric is believed to have, so that one which stops moving stays finite. */
const FLOOR = 1e-6;

export const covariance = defineDetector({
  type: 'covariance',
  summary:
    'Catches a change of variance or correlation, even at a constant mean. ' +
    'A direction applies to the variance or correlation that moved most.',
  reference: 'Hawkins and Maboudou-Tchao (2008), Multivariate exponentially weighted moving covariance matrix',
  multivariate: true,
  params: {
    lambda: z
      .number()
      .positive()
      .max(0.5)
      .default(0.03)
      .describe('Weight of the newest row in the moving covariance. Smaller suits smaller changes and more metrics.'),
    ...jointParams,
  },
  example: { lambda: 0.03 },
  check: checkJointParams,
  create: (params, context) =>
    new JointDetector(
      params,
      context,
      ['spread', 'correlation', 'level'],
      (baseline, sign) => new MovingCovariance(baseline, sign, params.lambda),
    ),
});

/**
 * The paper's tr S − ln det S − d of the whitened rows' moving covariance S, scaled to be about χ² with d(d+1)/2
 * degrees of freedom. S is kept as its Cholesky factor, which takes a row in O(d²) and gives the determinant.
 */
class MovingCovariance implements Chart {
  readonly state: { factor: Float64Array; departures: number; excess: Float64Array };
  private readonly row: Float64Array;

  constructor(
    private readonly baseline: Whitener,
    private readonly sign: number,
    private readonly lambda: number,
  ) {
    const { size } = baseline;
    this.row = new Float64Array(size);
    this.state = {
      factor: new Float64Array(size * size).map((_, index) => Number(index % (size + 1) === 0)),
      // Still columns have no variance to lose, so they stay out of S and only their departures count.
      departures: 0,
      // The scores' moving covariance less the baseline's. Only a direction needs it.
      excess: new Float64Array(sign === 0 ? 0 : size * size),
    };
  }

  update(): number {
    const { baseline, state, row, lambda } = this;
    let rank = 0;
    state.departures *= 1 - lambda;
    for (let i = 0; i < baseline.size; i++) {
      if (baseline.isStill(i)) state.departures += lambda * baseline.white[i] ** 2;
      else row[rank++] = Math.sqrt(lambda) * baseline.white[i];
    }
    const evidence = (Math.max(0, this.absorbRow(rank) + state.departures) * (2 - lambda)) / lambda;
    return this.sign === 0 || this.sign * this.largestMove() > 0 ? evidence : 0;
  }

  /** Rotates `row` into the decayed factor, and returns the statistic. */
  private absorbRow(rank: number): number {
    const { row } = this;
    const { factor } = this.state;
    const { size } = this.baseline;
    const decay = Math.sqrt(1 - this.lambda);
    let statistic = 0;
    for (let j = 0; j < rank; j++) {
      const old = Math.max(FLOOR, decay * factor[j * size + j]);
      const square = old * old + row[j] * row[j];
      const pivot = Math.sqrt(square);
      const cos = old / pivot;
      const sin = row[j] / pivot;
      factor[j * size + j] = pivot;
      statistic += 2 * spreadEvidence(square);
      for (let i = j + 1; i < rank; i++) {
        const entry = decay * factor[j * size + i];
        const rotated = cos * entry + sin * row[i];
        row[i] = cos * row[i] - sin * entry;
        factor[j * size + i] = rotated;
        statistic += rotated * rotated;
      }
    }
    return statistic;
  }

  /** The change, up or down, of the variance or correlation with the most evidence. */
  private largestMove(): number {
    const { baseline, lambda } = this;
    const { size, scores } = baseline;
    const { correlation } = baseline.state;
    const { excess, departures } = this.state;
    let most = departures / 2;
    let change = departures;
    for (let i = 0; i < size; i++) {
      if (baseline.isStill(i)) continue;
      for (let j = i; j >= 0; j--) {
        if (baseline.isStill(j)) continue;
        const at = i * size + j;
        excess[at] += lambda * (scores[i] * scores[j] - correlation[at] - excess[at]);
        const variance = Math.max(FLOOR, 1 + excess[i * size + i]);
        const now = (correlation[at] + excess[at]) / Math.sqrt(variance * Math.max(FLOOR, 1 + excess[j * size + j]));
        // A new spread in one of a tight pair loosens their correlation too; the milder divergence blames the spread.
        const evidence =
          i === j
            ? spreadEvidence(variance)
            : Math.min(correlationEvidence(now, correlation[at]), correlationEvidence(correlation[at], now));
        if (evidence <= most) continue;
        most = evidence;
        change = i === j ? variance - 1 : now - correlation[at];
      }
    }
    return change;
  }
}
