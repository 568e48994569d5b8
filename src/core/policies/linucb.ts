import * as z from 'zod';
import { varianceOf } from './moments';
import { definePolicy, type PolicyContext, type Request } from './policy';
import { interceptParam, RidgePolicy } from './ridge';

const STANDARD_ERRORS = 2;

export const linucb = definePolicy({
  type: 'linucb',
  summary: 'Fits each arm’s reward to the visitor’s features, and serves the highest upper confidence bound.',
  reference: 'Li, Chu, Langford and Schapire (2010), A contextual-bandit approach to personalized news recommendation',
  params: {
    alpha: z
      .number()
      .nonnegative()
      .optional()
      .describe(
        `Width of the bound, in reward units. By default, ${STANDARD_ERRORS} standard deviations of the rewards.`,
      ),
    intercept: interceptParam,
  },
  example: {},
  create: ({ alpha, intercept }, context) => new LinUcb(alpha, intercept, context),
});

class LinUcb extends RidgePolicy {
  constructor(
    private readonly alpha: number | undefined,
    intercept: boolean,
    context: PolicyContext,
  ) {
    super(intercept, context);
  }

  choose(request: Request): number {
    this.predict(request);
    const { allowed, pending } = request;
    const { expected, uncertainty } = this;
    const alpha = this.alpha ?? STANDARD_ERRORS * Math.sqrt(varianceOf(this.state.scale));
    let chosen = -1;
    let best = 0;
    for (let arm = 0; arm < allowed.length; arm++) {
      if (!allowed[arm]) continue;
      let variance = uncertainty[arm];
      if (pending[arm] > 0) variance /= 1 + pending[arm] * variance;
      const score = expected[arm] + alpha * Math.sqrt(variance);
      if (chosen < 0 || score > best) {
        chosen = arm;
        best = score;
      }
    }
    return chosen;
  }
}
