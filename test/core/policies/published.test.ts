import assert from 'node:assert/strict';
import type { Spec } from '../../../src/core/component';
import { meanOver, play, PUBLISHED_PROBLEMS } from '../../support/policies';

// Mean regrets on problems 1 and 2 from chapter 6 of Besson's thesis, which presents Besson and Kaufmann (2019).
// With the runs given, each tolerance of 15% is at least three standard errors.
const PUBLISHED: { spec: Spec; regrets: number[]; runs: number }[] = [
  { spec: { type: 'klucb' }, regrets: [270, 162], runs: 50 },
  { spec: { type: 'thompson' }, regrets: [493, 388], runs: 70 },
  { spec: { type: 'discounted-thompson', gamma: 0.95, fade: 'served' }, regrets: [209, 249], runs: 15 },
  { spec: { type: 'glr-klucb', exploration: 3 }, regrets: [74, 113], runs: 15 },
  { spec: { type: 'glr-klucb', exploration: 3, restart: 'global' }, regrets: [97, 134], runs: 15 },
];

describe('published regrets', () => {
  for (const { spec, regrets, runs } of PUBLISHED) {
    it(`are reproduced by ${Object.values(spec).join(' ')}`, () => {
      PUBLISHED_PROBLEMS.forEach((problem, index) => {
        const regret = meanOver(runs, (seed) => play(spec, problem, seed).regret);
        assert.ok(Math.abs(regret / regrets[index] - 1) < 0.15, `${regret} against ${regrets[index]}`);
      });
    });
  }

  it('are halved by adaptive', () => {
    const best = [74, 113];
    PUBLISHED_PROBLEMS.forEach((problem, index) => {
      const regret = meanOver(40, (seed) => play({ type: 'adaptive' }, problem, seed).regret);
      assert.ok(regret < best[index] / 2, `${regret} against ${best[index]}`);
    });
  });
});
