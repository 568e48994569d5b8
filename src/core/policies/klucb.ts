import * as z from 'zod';
import { bernoulliDivergence } from '../math/divergence';
import { addRewards, discountMoments, type Moments } from './moments';
import { definePolicy, type Feedback, type Policy, type Request } from './policy';
import { RewardRange } from './reward-range';

export const explorationParam = z
  .number()
  .positive()
  .default(1)
  .describe('The bound allows a divergence of this many times ln t. Higher explores more.');

export const klucb = definePolicy({
  type: 'klucb',
  summary: 'Serves the highest Kullback–Leibler upper confidence bound. It assumes that nothing drifts.',
  reference: 'Garivier and Cappé (2011), The KL-UCB algorithm for bounded stochastic bandits and beyond',
  params: { exploration: explorationParam },
  example: {},
  cost: 4,
  create: ({ exploration }, { arms }) => new KlUcb(arms.length, exploration),
});

const TOLERANCE = 1e-7;
/** Newton's method needs about four, but rounding can keep it from the tolerance. */
const MOST_ROUNDS = 20;

/** The highest rate whose divergence from `rate` is at most `budget`. */
export function upperBound(rate: number, budget: number): number {
  if (rate >= 1 || budget <= 0) return rate;
  // Both starts lie above the root. The divergence is convex, so Newton's method then falls to it and never past.
  const quadratic = rate + budget + Math.sqrt(budget * (budget + 2 * rate * (1 - rate)));
  let bound = quadratic < 1 ? quadratic : 1 - (1 - rate) * Math.exp(-1 - budget / (1 - rate));
  for (let round = 0; round < MOST_ROUNDS && bound < 1 && bound > rate; round++) {
    const move = ((bernoulliDivergence(rate, bound) - budget) * bound * (1 - bound)) / (bound - rate);
    if (!(move > 0)) break;
    bound = Math.max(rate, bound - move);
    if (move * move < TOLERANCE * (bound - rate) * (1 - bound) * (bound - rate)) break;
  }
  return bound;
}

/** A ceiling allows for this much more budget than its arm has. It then lasts a while, and is still tight. */
const CEILING_SLACK = 1.002;

export class KlUcb implements Policy {
  readonly range: RewardRange;
  /** For each arm, a bound that is not below its own while it has this rate and no more budget. It only saves time. */
  private readonly ceilings: { rate: number; budget: number; bound: number }[];
  /** An arm's `age` is the impressions, of any arm, since it began to learn. */
  readonly state: { arms: (Moments & { age: number })[]; latest: number; range: RewardRange['state'] };

  constructor(
    arms: number,
    private readonly exploration: number,
  ) {
    this.range = new RewardRange(arms);
    this.ceilings = Array.from({ length: arms }, () => ({ rate: NaN, budget: NaN, bound: NaN }));
    this.state = {
      arms: Array.from({ length: arms }, () => ({ count: 0, mean: 0, scatter: 0, age: 0 })),
      latest: 0,
      range: this.range.state,
    };
  }

  choose({ allowed, pending }: Request): number {
    const { range, state } = this;
    const { arms } = state;
    let chosen = -1;
    let best = -1;
    let lastAge = -1;
    let allowance = 0;
    // The latest winner goes first: it mostly wins again, and then the others' ceilings rule them out.
    for (let turn = 0, arm = state.latest; turn < arms.length; turn++, arm = arm + 1 < arms.length ? arm + 1 : 0) {
      if (!allowed[arm]) continue;
      const { count, mean, age } = arms[arm];
      const tried = count + pending[arm];
      if (tried === 0) return arm;
      const rate = range.place(count > 0 ? mean : state.range.scale.mean);
      if (age !== lastAge) allowance = this.exploration * Math.log(Math.max(2, (lastAge = age)));
      const budget = allowance / (tried * range.worth(arm));
      if (rate <= best) {
        const ceiling = this.ceilings[arm];
        if (rate !== ceiling.rate || budget > ceiling.budget || budget * CEILING_SLACK ** 2 < ceiling.budget) {
          ceiling.rate = rate;
          ceiling.budget = budget * CEILING_SLACK;
          ceiling.bound = upperBound(rate, ceiling.budget);
        }
        if (ceiling.bound <= best || bernoulliDivergence(rate, best) >= budget) continue;
      }
      chosen = arm;
      best = upperBound(rate, budget);
    }
    return (state.latest = chosen);
  }

  learn(feedback: Feedback): void {
    const { arms } = this.state;
    this.range.add(feedback.arm, feedback);
    addRewards(arms[feedback.arm], feedback);
    for (let arm = 0; arm < arms.length; arm++) arms[arm].age += feedback.count;
  }

  discount(factor: number): void {
    for (const arm of this.state.arms) {
      discountMoments(arm, factor);
      arm.age *= factor;
    }
  }

  forget(arm: number): void {
    Object.assign(this.state.arms[arm], { count: 0, mean: 0, scatter: 0, age: 0 });
  }
}
