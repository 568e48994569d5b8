import * as z from 'zod';
import { probability } from '../component';
import type { Random } from '../random';
import { discountMoments } from './moments';
import { definePolicy, type Feedback } from './policy';
import { Thompson } from './thompson';

export const discountedThompson = definePolicy({
  type: 'discounted-thompson',
  summary: 'Thompson sampling in which old rewards fade, so that it follows drift and never stops exploring.',
  reference: 'Raj and Kalyani (2017), Taming non-stationary bandits: a Bayesian approach',
  params: {
    gamma: probability()
      .gt(0)
      .default(0.998)
      .describe('Share of its weight that a reward keeps each step. It is remembered for about 1/(1 − gamma) steps.'),
    fade: z
      .enum(['all', 'served'])
      .default('all')
      .describe(
        'Whose rewards fade. `served` gives every arm’s discount to the arm just served, as SMPyBandits does: ' +
          'use it with a gamma of 0.95 to reproduce the regrets that Besson and Kaufmann (2019) publish.',
      ),
  },
  example: { gamma: 0.99 },
  create: ({ gamma, fade }, { arms, random }) => new DiscountedThompson(arms.length, random, gamma, fade === 'all'),
});

class DiscountedThompson extends Thompson {
  declare readonly state: Thompson['state'] & { step: number };

  constructor(
    arms: number,
    random: Random,
    private readonly gamma: number,
    private readonly fadesAll: boolean,
  ) {
    super(arms, random);
    this.state.step = 0;
  }

  /** The reward scale does not fade: a few steps without a sale say nothing about the size of one. */
  override learn(feedback: Feedback): void {
    const { state, gamma } = this;
    const { arms } = state;
    if (this.fadesAll) {
      const elapsed = feedback.step - state.step;
      const factor = elapsed === 1 ? gamma : gamma ** Math.max(0, elapsed);
      for (let arm = 0; arm < arms.length; arm++) discountMoments(arms[arm], factor);
      state.step = feedback.step;
      super.learn(feedback);
    } else {
      discountMoments(arms[feedback.arm], gamma);
      super.learn(feedback);
      discountMoments(arms[feedback.arm], gamma ** (arms.length - 1));
    }
  }
}
