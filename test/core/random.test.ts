import assert from 'node:assert/strict';
import fc from 'fast-check';
import { binomialQuantile, poissonQuantile } from '../../src/core/math/counts';
import { normalQuantile } from '../../src/core/math/normal';
import { Random, RandomStreams } from '../../src/core/random';
import { assertNear, correlation, covariance, mean } from '../support/running';

const draws = (count: number, draw: (index: number) => number) =>
  Array.from({ length: count }, (_, index) => draw(index));

/** Upper tail areas, from Abramowitz and Stegun (1964), table 26.1. The last two lie in the ziggurat's own tail. */
const TAILS = [
  [0.5, 0.308537538725987],
  [1, 0.158655253931457],
  [2, 0.022750131948179],
  [3, 0.00134989803163],
  [3.5, 0.000232629079036],
  [4, 0.000031671241833],
];

describe('random numbers', () => {
  it('are normal, out into both tails', () => {
    const random = new Random('tails');
    const values = new Float64Array(4e6).map(() => random.normal());
    for (const [z, area] of TAILS) {
      for (const sign of [1, -1]) {
        // Four standard errors of a count.
        assertNear(values.filter((x) => sign * x > z).length, area * 4e6, 4 * Math.sqrt(area * 4e6));
      }
    }
  });

  it('have a gamma’s mean and variance', () => {
    const random = new Random('gamma');
    for (const shape of [0.3, 1, 7]) {
      const values = draws(1e5, () => random.gamma(shape));
      // Four standard errors; the excess kurtosis is 6 / shape.
      assertNear(mean(values), shape, 4 * Math.sqrt(shape / 1e5));
      assertNear(covariance(values), shape, 4 * shape * Math.sqrt((2 + 6 / shape) / 1e5));
    }
  });

  it('are unrelated between neighbouring replicates and names, from the first draw', () => {
    const first = (name: string, offset = 0) =>
      draws(10_000, (index) => new RandomStreams(1, index + offset).named(name).uniform());
    // Four standard errors of a correlation.
    assertNear(correlation(first('a'), first('a', 1)), 0, 0.04);
    assertNear(correlation(first('a'), first('b')), 0, 0.04);
  });

  it('go on the same after a save, wherever it falls', () => {
    const take = (random: Random, kinds: boolean[]) =>
      kinds.map((normal) => (normal ? random.normal() : random.uniform()));
    const kinds = fc.array(fc.boolean(), { maxLength: 300, size: 'max' });
    const resumes = fc.property(kinds, kinds, (before, after) => {
      const [original, copy] = [new Random('original'), new Random('copy')];
      take(original, before);
      copy.load(JSON.parse(JSON.stringify(original.save())));
      assert.deepEqual(take(copy, after), take(original, after));
    });
    fc.assert(resumes, { seed: 1 });
  });
});

describe('quantiles', () => {
  it('invert the normal law', () => {
    for (const [z, area] of TAILS) assertNear(normalQuantile(1 - area), z, 1e-6);
  });

  it('give counts their mean and variance, on both sides of the switch to an approximation', () => {
    const over = (quantile: (u: number) => number) => draws(20_000, (index) => quantile((index + 0.5) / 20_000));
    for (const rate of [0.2, 29, 31, 800]) {
      const [poisson, binomial] = [
        over((u) => poissonQuantile(rate, u)),
        over((u) => binomialQuantile(1000, rate / 1000, u)),
      ];
      // A grid of 20,000 points leaves out the far tails, which hold under 0.2% of the variance.
      for (const counts of [poisson, binomial]) assertNear(mean(counts), rate, 0.002 * rate);
      assertNear(covariance(poisson), rate, 0.005 * rate);
      assertNear(covariance(binomial), rate * (1 - rate / 1000), 0.005 * rate);
    }
  });
});
