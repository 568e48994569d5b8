import assert from 'node:assert/strict';
import { assertAllNear, assertNear, correlation, mean, play, playAll, runs } from '../support/running';

/** With no noise, the metric is its mean. */
const level = (drift: string, more = '') =>
  play(
    `steps: 10\nreplicates: 1\nstream: { metrics: { x: { type: normal, mean: 2, sd: 0 } } }\ndrift: [${drift}]\n${more}`,
  );

describe('drift', () => {
  const shapes: [string, string, number[], number[]][] = [
    ['takes hold on step "at"', '{ at: 3, set: { x.mean: 6 } }', runs([3, 2], [7, 6]), [3]],
    ['comes halfway by default', '{ set: { x.mean: 6 } }', runs([5, 2], [5, 6]), [5]],
    ['can start at once', '{ at: 0, shift: { x.mean: -1 } }', runs([10, 1]), [0]],
    ['ramps', '{ at: 3, over: 4, set: { x.mean: 6 } }', [2, 2, 2, 3, 4, 5, 6, 6, 6, 6], [3]],
    ['passes', '{ at: 3, for: 2, scale: { x.mean: 3 } }', runs([3, 2], [2, 6], [5, 2]), [3]],
    ['repeats', '{ at: 1, every: 4, set: { x.mean: 6 } }', [2, 6, 6, 2, 2, 6, 6, 2, 2, 6], [1, 5, 9]],
    ['repeats briefly', '{ at: 1, every: 4, for: 1, set: { x.mean: 6 } }', [2, 6, 2, 2, 2, 6, 2, 2, 2, 6], [1, 5, 9]],
    ['swings', '{ at: 2, period: 4, set: { x.mean: 6 } }', [2, 2, 4, 6, 4, 2, 4, 6, 4, 2], [2]],
    [
      'builds on an earlier one, in whatever order they are written',
      '{ at: 6, scale: { x.mean: 2 } }, { at: 3, shift: { x.mean: 1 } }',
      runs([3, 2], [3, 3], [4, 6]),
      [3, 6],
    ],
  ];
  for (const [claim, drift, values, changes] of shapes) {
    it(claim, async () => {
      const played = await level(drift);
      assertAllNear(played.series('x'), values);
      assert.deepEqual(
        played.changes.map(({ step }) => step),
        changes,
      );
    });
  }

  it('takes durations once steps have one', async () => {
    const played = await level('{ at: 1h, for: 90m, set: { x.mean: 6 } }', 'stepEvery: 30m');
    assertAllNear(played.series('x'), runs([2, 2], [3, 6], [5, 2]));
  });

  it('draws its step evenly for each replicate, ends included, and alike in every variant', async () => {
    const [base, other] = await playAll(`
      steps: 10
      replicates: 900
      stream: { metrics: { x: { type: normal, sd: 0 } } }
      drift: [{ at: { from: 3, to: 5 }, set: { x.mean: 10 } }]
      variants: { other: { detectors.d: { type: glr, warmup: 2, threshold: 1e9 } } }`);
    // The mean of x is the number of steps after the drift.
    const onsets = base.each('x').map((after) => Math.round(10 - after));
    // 4 standard deviations of a binomial(900, 1/3) count.
    for (const at of [3, 4, 5]) assertNear(onsets.filter((onset) => onset === at).length, 300, 57);
    assert.deepEqual(other.each('x'), base.each('x'));
  });

  it('moves a correlation, at a constant mean and spread', async () => {
    const played = await play(`
      steps: 2000
      replicates: 1
      stream: { metrics: { a: { type: normal }, b: { type: normal } } }
      drift: [{ at: 1000, set: { correlation: [[1, 0.8], [0.8, 1]] } }]`);
    const [a, b] = [played.series('a'), played.series('b')];
    // 4 standard errors of (1 − ρ²) / √1000.
    assertNear(correlation(a.slice(0, 1000), b.slice(0, 1000)), 0, 0.13);
    assertNear(correlation(a.slice(1000), b.slice(1000)), 0.8, 0.046);
    assertNear(mean(b.slice(1000).map((value) => value ** 2)), 1, 0.18);
  });

  it('takes an arm away and gives it back, with no regret for its absence', async () => {
    const played = await play(`
      steps: 10
      replicates: 1
      environment: { type: bernoulli, arms: { A: { p: 0.2 }, B: { p: 0.9 } } }
      policy: { type: static, arm: B }
      drift: [{ at: 3, for: 4, set: { B.available: false } }]`);
    assert.deepEqual(played.series('B', 'arm'), runs([3, 1], [4, 0], [3, 1]));
    assertNear(played.summary.regret.mean, 0);
  });

  it('reaches every arm with a star', async () => {
    const played = await play(`
      steps: 4
      replicates: 1
      environment: { type: bernoulli, arms: { A: { p: 0.2 }, B: { p: 0.8 } } }
      policy: { type: static }
      drift: [{ scale: { '*.p': 0.5 } }]`);
    assertAllNear(
      [...played.series('expected'), ...played.series('best')],
      runs([2, 0.2], [2, 0.1], [2, 0.8], [2, 0.4]),
    );
  });

  it('keeps an omitted click rate from falling below the conversion rate', async () => {
    const played = await play(`
      steps: 200
      replicates: 1
      environment: { type: templates, arms: { T0: { cvr: 0.1 } } }
      policy: { type: static }
      drift: [{ at: 100, set: { T0.cvr: 1 } }]`);
    assert.deepEqual(played.series('ctr').slice(100), runs([100, 1]));
  });

  it('moves an arm’s latency', async () => {
    const { summary } = await play(`
      steps: 1000
      replicates: 40
      environment: { type: templates, arms: { T0: { cvr: 0.1, latencyMs: 10 } } }
      policy: { type: static }
      drift: [{ scale: { T0.latencyMs: 3 } }]`);
    // Gamma variances of 50 and 450, over 40,000 steps: 4 standard errors are 0.32.
    assertNear(summary.latencyMs.mean, 20, 0.32);
  });

  describe('among segments', () => {
    const shop = (policy: string) => `
      steps: 2000
      replicates: 10
      environment:
        type: templates
        arms: { T0: { cvr: 0.5 }, T1: { cvr: 0.1 } }
        segments: { old: { share: 3 }, new: { share: 1, arms: { T1: { cvr: 0.9 } } } }
      drift: [{ at: 1000, set: { new.share: 9 } }]
      policy: { type: ${policy} }`;
    // T0 costs a new visitor 0.4, and they are a quarter and then three quarters of all.
    const staticRegret = 0.4 * (250 + 750);

    it('moves their shares', async () => {
      // 4 standard errors: 0.4 × √(2000 × 3/16 / 10) = 2.4.
      assertNear((await play(shop('static'))).summary.regret.mean, staticRegret, 10);
    });

    it('leaves a contextual policy something to learn', async () => {
      assert.ok((await play(shop('linucb'))).summary.regret.high! < staticRegret / 10);
    });
  });
});
