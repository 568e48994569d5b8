import assert from 'node:assert/strict';
import { formatShare } from '../../src/results/format';
import { standingsOf } from '../../src/results/frontier';
import { assertNear, covariance, mean, play, playAll, run } from '../support/running';

describe('an estimate', () => {
  // The 97.5th percentiles of Student's t, from a table.
  for (const [replicates, t] of [
    [2, 12.706],
    [7, 2.447],
    [31, 2.042],
  ]) {
    it(`over ${replicates} replicates has Student’s interval`, async () => {
      const played = await play(`steps: 5\nreplicates: ${replicates}\nstream: { metrics: { x: { type: normal } } }`);
      const { low, high, n } = played.summary.x;
      const values = played.each('x');
      assertNear((low! + high!) / 2, mean(values));
      assertNear((high! - low!) / 2 / Math.sqrt(covariance(values) / n), t, 1e-3);
    });
  }

  it('keeps its width on a scale whose squares overflow', async () => {
    const [plain, huge] = await playAll(
      'steps: 5\nstream: { metrics: { x: { type: normal } } }\nsweep: { stream.metrics.x.sd: [1, 1e200] }',
    );
    assertNear(huge.summary.x.high! / 1e200, plain.summary.x.high!);
  });

  it('covers the truth 95 times in 100', async () => {
    const seeds = [...Array(400).keys()];
    const all = await playAll(
      `steps: 3\nreplicates: 8\nstream: { metrics: { x: { type: normal } } }\nsweep: { seed: [${seeds}] }`,
    );
    // 3 standard errors of a share of 400.
    assertNear(mean(all.map(({ summary: { x } }) => Number(x.low! < 0 && x.high! > 0))), 0.95, 0.033);
  });

  it('of a share that no replicate has still has Wilson’s width', async () => {
    const { detectors } = await play(`
      steps: 100
      replicates: 20
      stream: { metrics: { x: { type: normal } } }
      drift: [{ set: { x.mean: 50 } }]
      detectors: { d: { type: glr, threshold: 30 } }`);
    assert.equal(detectors.d.missed.low, 0);
    assertNear(detectors.d.missed.high, 1.96 ** 2 / (20 + 1.96 ** 2), 1e-4);
  });

  it('of a share is shown so that it and the rest make 100%', () => {
    assert.deepEqual([0.845, 1 - 0.845].map(formatShare), ['84%', '16%']);
  });
});

describe('variants', () => {
  it('are compared on the same luck, each with the file as written at its point of the sweep', async () => {
    const all = await playAll(`
      steps: 5
      replicates: 10
      stream: { metrics: { x: { type: normal } } }
      variants: { raised: { stream.metrics.x.mean: 0.01 } }
      sweep: { stream.metrics.x.sd: [1, 100] }`);
    assert.deepEqual(
      all.map(({ differences }) => differences?.against),
      [undefined, 'base, sd 1', 'base, sd 1', 'base, sd 100'],
    );
    const { low, high } = all[3].differences!.results.x;
    assertNear(low, 0.01);
    assertNear(high, 0.01);
  });

  it('each meet the expectations, or fail at the line that states them', async () => {
    const { diagnostics } = await run(
      [
        'stream: { metrics: { x: { type: normal, sd: 0, mean: 0.1 } } }',
        'expect: { x: { min: 0.1, max: 0.1 } }',
        'variants:',
        '  high: { stream.metrics.x.mean: 2 }',
        '  own: { stream.metrics.x.mean: 3, expect: { x: { min: 4 } } }',
      ].join('\n'),
    );
    assert.deepEqual(
      diagnostics.map(({ range, message }) => `${range.start.line}: ${message}`),
      [
        '2: Expected x to be at least 0.1 and at most 0.1 in high, but measured 2.',
        '5: Expected x to be at least 4 in own, but measured 3.',
      ],
    );
  });

  it('fail an expectation on a result that has no value', async () => {
    const { expectations } = await play(
      'stream: { metrics: { x: { type: normal } } }\nreplicates: 1\ndetectors: { d: { type: glr, threshold: 99 } }\nexpect: { detectors.d.delay: { max: 9 } }',
    );
    assert.deepEqual(expectations, [{ path: 'detectors.d.delay', max: 9, measured: null, passed: false }]);
  });
});

describe('the frontier', () => {
  const standings = async (text: string, x: string, y: string, isParameter = false) => {
    const all = await playAll(text);
    const found = standingsOf(all, { x, y, isParameter });
    return found && all.map((variant) => found.get(variant));
  };
  // The noise has a standard error of 0.1 / √2000 on both means, far less than 1 and more than 0.0001.
  const points = (...pairs: [number, number][]) => `
    steps: 100
    replicates: 20
    stream: { metrics: { reward: { type: normal }, latencyMs: { type: normal } } }
    sweep:
      stream.metrics: [${pairs.map(([reward, latency]) => `{ reward: { type: normal, sd: 0.1, mean: ${reward} }, latencyMs: { type: normal, sd: 0.1, mean: ${latency} } }`)}]`;

  it('holds those that nothing beats on both results, and shows a loss within the interval as a tie', async () => {
    assert.deepEqual(await standings(points([1, 1], [3, 3], [2, 4], [2.9999, 3], [0, 1]), 'latencyMs', 'reward'), [
      'frontier',
      'frontier',
      'dominated',
      'tie',
      'dominated',
    ]);
  });

  const shop = `
    steps: 100
    replicates: 2
    environment: { type: bernoulli, arms: { A: { p: 0.1 }, B: { p: 0.5 } } }
    drift: [{ set: { A.p: 0.2 } }]
    policy: { type: static }`;

  it('has a best value of a parameter for each variant', async () => {
    const text = `${shop}\n    variants: { flip: { environment.arms.B.p: 0 } }\n    sweep: { policy.arm: [A, B] }`;
    assert.deepEqual(await standings(text, 'policy.arm', 'regret', true), [
      'dominated',
      'frontier',
      'frontier',
      'dominated',
    ]);
  });

  it('has no best drift, since no one chooses it', async () => {
    assert.equal(
      await standings(`${shop}\n    sweep: { drift.0.at: [10, 90] }`, 'drift.0.at', 'regret', true),
      undefined,
    );
  });
});

describe('several detectors', () => {
  it('are ranked at one budget, beside a periodic alarm, no alarm and the information bound', async () => {
    const { comparison } = await play(`
      steps: 400
      replicates: 100
      falseAlarmEvery: 500
      stream: { metrics: { x: { type: normal } } }
      drift: [{ at: 100, set: { x.mean: 1 } }]
      detectors:
        blunt: { type: ewma, lambda: 1, baseline: { mean: 0, sd: 1 } }
        told: { type: cusum, k: 0.5, baseline: { mean: 0, sd: 1 } }`);
    const { ranking, falseAlarmEvery, bound } = comparison!;
    assert.deepEqual(
      ranking.map(({ rank, name }) => `${rank} ${name}`),
      ['1 told', '2 blunt', '3 periodic alarm', '4 never alarm'],
    );
    assert.equal(falseAlarmEvery, 1000);
    // A clock with a period of 1,000 rings on each of the 300 steps left with a chance of 0.001.
    assertNear(ranking[2].chargedDelay.mean, 0.3 * 150.5 + 0.7 * 300);
    assertNear(ranking[3].chargedDelay.mean, 300);
    assertNear(bound.find((point) => point.falseAlarmEvery === 1000)!.delay, Math.log(1000) / 0.5);
  });
});
