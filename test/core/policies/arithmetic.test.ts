import fc from 'fast-check';
import assert from 'node:assert/strict';
import { bernoulliDivergence } from '../../../src/core/math/divergence';
import { normalCdf } from '../../../src/core/math/normal';
import { upperBound } from '../../../src/core/policies/klucb';
import { addRewards, noMoments } from '../../../src/core/policies/moments';
import { betaDeviations, betaQuantile } from '../../../src/core/policies/posterior';
import { RewardRange } from '../../../src/core/policies/reward-range';
import { Random } from '../../../src/core/random';

const single = (reward: number) => ({ count: 1, sum: reward, sumOfSquares: reward * reward });

/** P(Beta(a, b) ≤ x) for whole a and b, which is P(Binomial(a + b − 1, x) ≥ a). */
function betaCdf(a: number, b: number, x: number): number {
  const trials = a + b - 1;
  let total = 0;
  for (let hits = 0, ways = 1; hits <= trials; ways *= (trials - hits) / ++hits) {
    if (hits >= a) total += ways * x ** hits * (1 - x) ** (trials - hits);
  }
  return total;
}

describe('the arithmetic that policies share', () => {
  it('gives a batch the moments of its rewards', () => {
    const moments = noMoments();
    addRewards(moments, single(2));
    addRewards(moments, { count: 3, sum: 4 + 4 + 6, sumOfSquares: 16 + 16 + 36 });
    // 2, 4, 4 and 6 lie 2, 0, 0 and 2 from their mean.
    assert.deepEqual([moments.count, moments.mean, Number(moments.scatter.toFixed(9))], [4, 4, 8]);
  });

  it('finds Beta quantiles to 0.015 in probability, and inverts them', () => {
    const shape = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 400 }));
    const property = fc.property(shape, shape, fc.integer({ min: -25, max: 25 }), (a, b, tenths) => {
      const z = tenths / 10;
      const quantile = betaQuantile(a, b, z);
      assert.ok(Math.abs(betaCdf(a, b, quantile) - normalCdf(z)) < 0.015);
      assert.ok(Math.abs(betaDeviations(a, b, quantile) - z) < 1e-6);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('finds the rate whose divergence uses the whole budget', () => {
    const property = fc.property(fc.nat(95), fc.integer({ min: -90, max: -5 }), (percent, decibels) => {
      const [rate, budget] = [percent / 100, 10 ** (decibels / 10)];
      const bound = upperBound(rate, budget);
      assert.ok(bound > rate && Math.abs(bernoulliDivergence(rate, bound) / budget - 1) < 1e-3);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('counts a sale of a fixed price as one click', () => {
    const range = new RewardRange(1);
    for (const reward of [0, 0, 25, 0, 25, 0]) range.add(0, single(reward));
    assert.deepEqual([range.place(5), Number(range.worth(0).toFixed(9))], [0.2, 1]);
  });

  it('finds the range of sales from batches, large or small', () => {
    for (const count of [2, 5, 1000]) {
      const range = new RewardRange(1);
      range.add(0, { count, sum: 25, sumOfSquares: 625 });
      assert.deepEqual(
        [range.low, range.width, range.worth(0)].map((x) => Number(x.toFixed(9))),
        [0, 25, 1],
      );
    }
  });

  it('counts a bell-shaped reward as the clicks that are equally noisy, drift or no drift', () => {
    const range = new RewardRange(1);
    const random = new Random('worth');
    for (let i = 0; i < 20_000; i++) range.add(0, single((i < 10_000 ? 0 : 5) + random.normal()));
    // The noise has variance 1. Its estimate has a standard error of √(3/20,000) = 1.2%.
    const clickVariance = (mean: number): number => (mean - range.low) * (range.low + range.width - mean);
    assert.ok(Math.abs(range.worth(0) / ((clickVariance(0) + clickVariance(5)) / 2) - 1) < 0.04);
  });
});
