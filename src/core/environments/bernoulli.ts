import * as z from 'zod';
import { probability } from '../component';
import { LIMITS } from '../limits';
import { binomialQuantile } from '../math/counts';
import { bernoulliDivergence } from '../math/divergence';
import type { Request } from '../policies/policy';
import type { Random } from '../random';
import { armKnobs, availableParam, defineEnvironment, named, type Environment, type Outcome } from './environment';

const arm = z.strictObject({ p: probability().describe('Chance of a reward of 1.'), available: availableParam });

export const bernoulli = defineEnvironment({
  type: 'bernoulli',
  summary: 'Arms that pay 1 or 0: the bandit of the textbooks.',
  params: { arms: named(arm, LIMITS.arms).describe('Arms by name.') },
  example: { arms: { A: { p: 0.3 }, B: { p: 0.5 } } },
  shape: ({ arms }) => ({ arms: Object.keys(arms), knobs: armKnobs(arms) }),
  create: ({ arms }, streams) => new Bernoulli(Object.values(arms), streams.named('environment')),
  divergence(after, before) {
    const [name, best] = Object.entries(before.arms).reduce((a, b) => (b[1].p > a[1].p ? b : a));
    return bernoulliDivergence(after.arms[name].p, best.p);
  },
});

class Bernoulli implements Environment {
  readonly state = {};
  readonly expected: Float64Array;
  readonly available: Uint8Array;

  constructor(
    private readonly arms: readonly z.output<typeof arm>[],
    private readonly random: Random,
  ) {
    this.expected = new Float64Array(arms.length);
    this.available = new Uint8Array(arms.length);
  }

  retune(): void {
    this.arms.forEach(({ p, available }, index) => {
      this.expected[index] = p;
      this.available[index] = Number(available);
    });
  }

  serve(arm: number, _request: Request, outcome: Outcome): void {
    const u = this.random.uniform();
    const p = this.expected[arm];
    const wins = outcome.count === 1 ? Number(u < p) : binomialQuantile(outcome.count, p, u);
    outcome.reward = outcome.sumOfSquares = outcome.conversions = wins;
  }
}
