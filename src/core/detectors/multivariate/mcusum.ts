import * as z from 'zod';
import { defineDetector } from '../detector';
import { positivePart } from '../direction';
import { JointDetector, type Chart } from './joint-detector';
import { checkJointParams, jointParams } from './params';
import type { Whitener } from './whitener';

const DEFAULT_K = 0.5;

export const mcusum = defineDetector({
  type: 'mcusum',
  summary:
    'Sums several metrics as one vector, so that small shifts in many add up. ' +
    'With a direction, a metric that moves the other way is ignored.',
  reference: 'Crosier (1988), Multivariate generalizations of cumulative sum quality-control schemes',
  multivariate: true,
  params: {
    k: z
      .number()
      .nonnegative()
      .optional()
      .describe(
        'Mahalanobis distance to tolerate per step: half that of the shift that matters. ' +
          `By default ${DEFAULT_K}, and less for sparse data.`,
      ),
    ...jointParams,
  },
  example: { k: 0.5 },
  check: checkJointParams,
  create: (params, context) =>
    new JointDetector(params, context, ['level'], (baseline, sign) => new Crosier(baseline, sign, params.k)),
});

class Crosier implements Chart {
  readonly state: { sums: Float64Array };

  constructor(
    private readonly baseline: Whitener,
    private readonly sign: number,
    private readonly k: number | undefined,
  ) {
    this.state = { sums: new Float64Array(baseline.size) };
  }

  update(): number {
    const { sums } = this.state;
    const length = this.sign === 0 ? this.add(sums) : this.addOneSided(sums);
    const left = positivePart(length - (this.k ?? DEFAULT_K * this.baseline.state.room));
    const shrink = left > 0 ? left / length : 0;
    for (let i = 0; i < sums.length; i++) sums[i] *= shrink;
    return left;
  }

  private add(sums: Float64Array): number {
    const { white } = this.baseline;
    let squares = 0;
    for (let i = 0; i < sums.length; i++) {
      sums[i] += white[i];
      squares += sums[i] * sums[i];
    }
    return Math.sqrt(squares);
  }

  /** Not in Crosier's paper: each metric's sum has a floor at zero, as in Page's chart. */
  private addOneSided(sums: Float64Array): number {
    const { scores } = this.baseline;
    for (let i = 0; i < sums.length; i++) sums[i] = positivePart(sums[i] + this.sign * scores[i]);
    return this.baseline.oneSidedLength(sums);
  }
}
