import assert from 'node:assert/strict';
import { assertAllNear, assertNear, play, playAll, runs, sum, type Played } from '../support/running';

const BASE = [...Array(20).keys()];
const ORDERS: Record<string, number[]> = {
  T0: BASE,
  reversed: [4, 3, 2, 1, 0, ...BASE.slice(5)],
  rotated: [...BASE.slice(2), 0, 1],
  listed: [19, 0, 1, ...BASE.slice(2, 19)],
};
const ARMS = `{ T0: { cvr: 0.1 }, reversed: { cvr: 0.2, ranking: { type: reverse-top, k: 5 } },
        rotated: { cvr: 0.3, ranking: { type: rotate, by: 2 } }, listed: { cvr: 0.4, ranking: [19] } }`;

const weight = (position: number) => 1 / Math.log2(position + 2);
const MEASURES = {
  set: (a: number[], b: number[]) => b.slice(0, 10).filter((item) => !a.slice(0, 10).includes(item)).length / 10,
  weighted: (a: number[], b: number[]) =>
    sum(BASE.slice(0, 10).map((i) => (a[i] === b[i] ? 0 : weight(i)))) / sum(BASE.slice(0, 10).map(weight)),
};

function servedArms(played: Played): string[] {
  const shares = Object.keys(ORDERS).map((arm) => [arm, played.series(arm, 'arm')] as const);
  return shares[0][1].map((_, step) => shares.find(([, share]) => share[step] === 1)![0]);
}

function trueDeltaRanks(played: Played, measure: keyof typeof MEASURES): number[] {
  return servedArms(played).map((arm, step, arms) => MEASURES[measure](ORDERS[arms[step - 1] ?? 'T0'], ORDERS[arm]));
}

const ranked = (measure: string, guardrail = '', arms = ARMS) =>
  play(`
    steps: 1000
    replicates: 1
    environment: { type: templates, deltaRank: { measure: ${measure} }, arms: ${arms} }
    policy: { type: random }
    ${guardrail && `guardrails: { g: { type: rank-stability, measure: ${measure}, ${guardrail} } }`}`);

const windowMeans = (values: number[], size: number) =>
  values.map((_, step) => sum(values.slice(Math.max(0, step + 1 - size), step + 1)) / size);

describe('rank stability', () => {
  for (const measure of ['set', 'weighted'] as const) {
    it(`measures Delta-Rank by ${measure} against the ranking before, and the first against the base order`, async () => {
      const played = await ranked(measure);
      assertAllNear(played.series('deltaRank'), trueDeltaRanks(played, measure));
    });

    it(`holds a limit by ${measure} on the mean of every window, and uses most of it`, async () => {
      const played = await ranked(measure, 'max: 0.05, window: 40');
      const means = windowMeans(trueDeltaRanks(played, measure), 40);
      assertAllNear(played.series('g'), means);
      assertNear(Math.max(...means), 0.045, 0.005 + 1e-9);
      assert.equal(new Set(servedArms(played)).size, 4);
    });
  }

  it('caps each step, and permits a step that is exactly at the cap', async () => {
    // From the base order, "rotated" brings in two items and "listed" one; between those two, there are three.
    const played = await ranked('set', 'max: 0.1');
    assertNear(Math.max(...trueDeltaRanks(played, 'set')), 0.1);
    assert.deepEqual([...new Set(servedArms(played))].sort(), ['T0', 'listed', 'reversed']);
    assert.equal(played.guardrails.g.active.mean, 1);
  });

  it('holds its limit with an arm that shuffles', async () => {
    const arms = '{ T0: { cvr: 0.1 }, T1: { cvr: 0.1, ranking: { type: shuffle-top, k: 10 } } }';
    const played = await ranked('weighted', 'max: 0.1, window: 30', arms);
    assert.ok(Math.max(...windowMeans(played.series('deltaRank'), 30)) <= 0.1 + 1e-9);
    assert.ok(played.armShare.T1.mean! > 0);
  });

  it('watches the metric on real data', async () => {
    const played = await play(
      'data: { type: csv, path: a.csv }\nguardrails: { g: { type: rank-stability, window: 2 } }',
      {
        'a.csv': 'deltaRank\n0.1\n0.5\n0.2\n0.1\n0.1',
      },
    );
    assert.deepEqual([played.stepsOf('breach'), played.stepsOf('breach-ended')], [[2], [3]]);
  });
});

describe('a margin floor', () => {
  const shop = (more: string, environment = '') => `
    steps: 100
    replicates: 1
    environment:
      type: templates
      reward: gmv
      arms: { T0: { cvr: 1, price: 3, margin: 0.15 }, T1: { cvr: 1, price: 5, margin: 0.3 }, T2: { cvr: 1, price: 9, margin: 0.3 } }
      ${environment}
    guardrails: { g: { type: cm2-floor, min: 0.15 } }
    ${more}`;

  it('masks an arm while its margin is under it, and owns that part of the regret', async () => {
    const played = await play(
      shop('policy: { type: static, arm: T2 }\n    drift: [{ at: 20, for: 30, set: { T2.margin: 0.1 } }]'),
    );
    assertAllNear(played.series('reward'), runs([20, 9], [30, 3], [50, 9]));
    const { regret, guardrailRegret } = played.summary;
    const { active, value } = played.guardrails.g;
    assertAllNear(
      [regret, guardrailRegret, active, value].map(({ mean }) => mean!),
      [30 * (9 - 3), 30 * (9 - 5), 0.3, 0.7 * 0.3 + 0.3 * 0.15],
    );
  });

  it('serves the safe arm when it forbids all, and says so once', async () => {
    const played = await play(
      shop("policy: { type: random }\n    drift: [{ at: 60, set: { '*.margin': 0 } }]", 'safeArm: T1'),
    );
    assert.deepEqual(played.series('T1', 'arm').slice(60), runs([40, 1]));
    assert.deepEqual(played.events, [{ kind: 'no-arm-permitted', step: 60, arm: 'T1' }]);
  });

  it('binds the fallback too', async () => {
    const played = await play(
      shop(`policy: { type: static, arm: T1 }
    drift: [{ at: 50, set: { T1.price: 1, T2.margin: 0 } }]
    detectors: { d: { type: page-hinkley, delta: 0.1, threshold: 2 } }
    onAlarm: { fallback: { type: static, arm: T2 }, restore: { type: timer } }`),
    );
    assert.deepEqual([played.summary.fallbacks.mean, played.armShare.T2.mean], [1, 0]);
  });

  it('weighs rows by their GMV on real data', async () => {
    const played = await play('data: { type: csv, path: a.csv }\nguardrails: { g: { type: cm2-floor, window: 2 } }', {
      'a.csv': 'cm2,gmv\n5,10\n5,90\n25,10',
    });
    assertAllNear(played.series('g').slice(1), [0.1, 0.3]);
    assert.deepEqual(played.stepsOf('breach'), [1]);
  });
});

describe('an SLO', () => {
  it('follows each statistic of its window', async () => {
    const stats = { min: 0, p10: 1, p50: 9, p90: 17, p99: 19, max: 19 };
    const all = await playAll(`
      steps: 200
      replicates: 1
      stream: { metrics: { x: { type: poisson, rate: 9 } } }
      guardrails: { g: { type: slo, metric: x, max: 99, window: 20 } }
      sweep: { guardrails.g.stat: [${Object.keys(stats)}] }`);
    Object.values(stats).forEach((rank, index) => {
      const values = all[index].series('x');
      const sorted = values.slice(19).map((_, from) => values.slice(from, from + 20).sort((a, b) => a - b)[rank]);
      assert.deepEqual(all[index].series('g').slice(19), sorted);
    });
  });

  const shop = (alarm: boolean) =>
    play(`
      steps: 200
      replicates: 1
      environment: { type: templates, arms: { SAFE: { cvr: 1, price: 8 }, GOOD: { cvr: 1, price: 10 } } }
      policy: { type: static, arm: GOOD }
      drift: [{ at: 100, for: 50, set: { GOOD.price: 0 } }]
      guardrails: { g: { type: slo, metric: reward, min: 7, window: 10, alarm: ${alarm} } }
      onAlarm: { fallback: { type: static }, restore: { type: timer, steps: 60 } }`);

  it('names the metric, the value and the limit in a breach, and by default only reports', async () => {
    const played = await shop(false);
    // The mean is 9, 8, 7, 6 from step 100, and is back at 7 on step 156.
    assert.deepEqual(played.events[0], {
      kind: 'breach',
      step: 103,
      guardrail: 'g',
      metric: 'reward',
      value: 6,
      limit: 7,
    });
    assertNear(played.guardrails.g.active.mean, (156 - 103) / 200);
    assert.deepEqual(played.eventCounts, { breach: 1, 'breach-ended': 1 });
  });

  it('can trigger the response', async () => {
    const played = await shop(true);
    assertAllNear(played.series('reward'), runs([100, 10], [4, 0], [60, 8], [36, 10]));
  });
});
