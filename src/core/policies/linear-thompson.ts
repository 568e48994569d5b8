import * as z from 'zod';
import { varianceOf } from './moments';
import { definePolicy, type PolicyContext, type Request } from './policy';
import { interceptParam, RidgePolicy } from './ridge';

export const linearThompson = definePolicy({
  type: 'linear-thompson',
  summary: 'Fits each arm’s reward to the visitor’s features, and serves it with the probability that it is the best.',
  reference: 'Agrawal and Goyal (2013), Thompson sampling for contextual bandits with linear payoffs',
  params: {
    noise: z
      .number()
      .positive()
      .optional()
      .describe('Standard deviation of one reward; higher explores more. By default, that of the rewards seen.'),
    intercept: interceptParam,
  },
  example: {},
  create: ({ noise, intercept }, context) => new LinearThompson(noise, intercept, context),
});

class LinearThompson extends RidgePolicy {
  constructor(
    private readonly noise: number | undefined,
    intercept: boolean,
    private readonly context: PolicyContext,
  ) {
    super(intercept, context);
  }

  /** Only a draw's value at this visitor matters, and that is one normal number, however many the features. */
  choose(request: Request): number {
    this.predict(request);
    const { allowed } = request;
    const { expected, uncertainty } = this;
    const noise = this.noise ?? Math.sqrt(varianceOf(this.state.scale));
    let chosen = -1;
    let best = 0;
    for (let arm = 0; arm < allowed.length; arm++) {
      if (!allowed[arm]) continue;
      const score = expected[arm] + noise * Math.sqrt(uncertainty[arm]) * this.context.random.normal();
      if (chosen < 0 || score > best) {
        chosen = arm;
        best = score;
      }
    }
    return chosen;
  }
}
