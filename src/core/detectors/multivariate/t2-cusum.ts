import * as z from 'zod';
import { warning, type Problem } from '../../problem';
import { defineDetector } from '../detector';
import { positivePart } from '../direction';
import { JointDetector, type Chart } from './joint-detector';
import { checkJointParams, jointParams } from './params';
import type { Whitener } from './whitener';

export const t2Cusum = defineDetector({
  type: 't2-cusum',
  summary:
    'Sums each row’s squared Mahalanobis distance from a frozen baseline. Quick for large changes of level or spread.',
  reference: 'Hotelling (1947), Multivariate quality control; Healy (1987), A note on multivariate CUSUM procedures',
  multivariate: true,
  params: {
    k: z
      .number()
      .positive()
      .optional()
      .describe(
        'Squared distance to tolerate per step. With no change it averages the number of metrics, d, ' +
          'so this must be more. By default d + √(3d).',
      ),
    ...jointParams,
  },
  example: {},
  check: (params) => [...checkJointParams(params), ...checkAllowance(params)],
  create: (params, context) =>
    new JointDetector(
      params,
      context,
      ['level', 'spread', 'correlation'],
      (baseline, sign) => new DistanceSum(baseline, sign, params.k),
    ),
});

function checkAllowance({ k, metrics, direction }: { k?: number; metrics?: string[]; direction?: string }): Problem[] {
  if (k === undefined || metrics === undefined) return [];
  const usual = direction === 'up' || direction === 'down' ? metrics.length / 2 : metrics.length;
  if (k > usual) return [];
  const message = `With no change each step adds about ${usual}, so with "k" at ${k} the sum grows until it alarms. Remove "k", or raise it above ${usual}.`;
  return [warning('allowance-too-small', ['k'], message)];
}

class DistanceSum implements Chart {
  readonly state = { sum: 0 };
  private readonly facing: Float64Array;

  constructor(
    private readonly baseline: Whitener,
    private readonly sign: number,
    private readonly k: number | undefined,
  ) {
    this.facing = new Float64Array(baseline.size);
  }

  update(): number {
    const { rank } = this.baseline.state;
    const allowance = this.k ?? rank + Math.sqrt(3 * rank);
    return (this.state.sum = positivePart(this.state.sum + this.squaredDistance() - allowance));
  }

  private squaredDistance(): number {
    const { baseline, facing, sign } = this;
    if (sign !== 0) {
      for (let i = 0; i < facing.length; i++) facing[i] = positivePart(sign * baseline.scores[i]);
      return baseline.oneSidedLength(facing) ** 2;
    }
    let squares = 0;
    for (let i = 0; i < baseline.size; i++) squares += baseline.white[i] * baseline.white[i];
    return squares;
  }
}
