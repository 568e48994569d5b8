import * as z from 'zod';
import type { Random } from '../random';
import { addRewards, addToScale, discountMoments, noMoments, noRewardScale, varianceOf } from './moments';
import type { Moments, RewardScale } from './moments';
import { definePolicy, type Feedback, type Policy, type PolicyContext, type Request } from './policy';

export const reinforce = definePolicy({
  type: 'reinforce',
  summary: 'Follows the gradient of reward with a softmax over linear scores of the visitor’s features.',
  reference: 'Williams (1992), Simple statistical gradient-following algorithms for connectionist learning',
  params: {
    rate: z
      .number()
      .positive()
      .max(100)
      .default(0.1)
      .describe('Learning rate, per standard deviation of reward. Higher follows drift faster and is noisier.'),
    decay: z
      .number()
      .min(0)
      .max(1)
      .default(0.002)
      .describe('Pull of the scores toward equal. At 0 the softmax saturates and stops following drift.'),
  },
  example: { rate: 0.1 },
  create: (params, context) => new Reinforce(params, context),
});

/** The share of its weight that the baseline keeps at each update. */
const BASELINE_MEMORY = 0.99;

class Reinforce implements Policy {
  /** `weights` holds, per arm, an intercept and then a weight for each feature. `allowed` is the latest mask. */
  readonly state: { weights: Float64Array; allowed: Uint8Array; baseline: Moments; scale: RewardScale; boost: number };
  private readonly odds: Float64Array;
  private readonly random: Random;

  constructor(
    private readonly params: { rate: number; decay: number },
    { arms, features, random }: PolicyContext,
  ) {
    this.state = {
      weights: new Float64Array(arms.length * (features + 1)),
      allowed: new Uint8Array(arms.length).fill(1),
      baseline: noMoments(),
      scale: noRewardScale(),
      boost: 1,
    };
    this.odds = new Float64Array(arms.length);
    this.random = random;
  }

  choose({ features, allowed }: Request): number {
    const { odds, state } = this;
    for (let arm = 0; arm < odds.length; arm++) state.allowed[arm] = allowed[arm];
    let rest = this.softmax(features) * this.random.uniform();
    for (let arm = 0; arm < odds.length; arm++) if ((rest -= odds[arm]) < 0) return arm;
    return allowed.lastIndexOf(1);
  }

  learn(feedback: Feedback): void {
    const { odds, state } = this;
    const { weights, baseline, scale } = state;
    const { arm: served, features, count, own } = feedback;
    addToScale(scale, feedback);
    if (own) {
      discountMoments(baseline, BASELINE_MEMORY);
      addRewards(baseline, feedback);
    }
    state.allowed[served] = 1;
    const total = this.softmax(features);
    const expected = baseline.count > 0 ? baseline.mean : scale.mean;
    const advantage = (feedback.sum / count - expected) / Math.sqrt(varianceOf(scale));
    // The gradient weighs each arm by our probability of it. Our own choices do so by how often they occur.
    const rate = this.params.rate * state.boost * (own ? 1 : odds[served] / total);
    // A batch is one reward with less noise, up to a move of 1 in log-odds, past which its gradient no longer holds.
    const precision = Math.min(Math.sqrt(count), Math.max(1, 1 / Math.abs(rate * advantage)));
    const keep = 1 / (1 + rate * this.params.decay);
    for (let arm = 0, at = 0; arm < odds.length; arm++) {
      const move = rate * advantage * precision * ((arm === served ? 1 : 0) - odds[arm] / total);
      weights[at] = keep * weights[at++] + move;
      for (let i = 0; i < features.length; i++) weights[at] = keep * weights[at++] + move * features[i];
    }
  }

  discount(factor: number): void {
    const { weights, baseline, scale } = this.state;
    for (let at = 0; at < weights.length; at++) weights[at] *= factor;
    discountMoments(baseline, factor);
    discountMoments(scale, factor);
  }

  boost(factor: number): void {
    this.state.boost = factor;
  }

  /** Fills `odds`, with 0 for masked arms, and returns their total. */
  private softmax(features: Float64Array): number {
    const { odds } = this;
    const { weights, allowed } = this.state;
    let top = -Infinity;
    for (let arm = 0, at = 0; arm < odds.length; arm++) {
      let score = weights[at++];
      for (let i = 0; i < features.length; i++) score += weights[at++] * features[i];
      odds[arm] = score;
      if (allowed[arm] && score > top) top = score;
    }
    let total = 0;
    for (let arm = 0; arm < odds.length; arm++) total += odds[arm] = allowed[arm] ? Math.exp(odds[arm] - top) : 0;
    return total;
  }
}
