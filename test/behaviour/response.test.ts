import assert from 'node:assert/strict';
import { assertAllNear, assertNear, mean, play, playAll, runs } from '../support/running';

/** Rewards have no noise. GOOD pays 10 until step 500 and then 1, which raises one alarm on that very step. */
const shop = (onAlarm: string, { policy = 'epsilon-greedy, epsilon: 0', drift = 'at: 500', replicates = 1 } = {}) => `
steps: 1500
replicates: ${replicates}
environment: { type: templates, arms: { SAFE: { cvr: 1, price: 4 }, GOOD: { cvr: 1, price: 10 } } }
drift: [{ ${drift}, set: { GOOD.price: 1 } }]
policy: { type: ${policy} }
detectors: { d: { type: page-hinkley, direction: down, delta: 0.1, threshold: 8, warmup: 2 } }
onAlarm: { ${onAlarm} }
`;
const TIMER = 'restore: { type: timer, steps: 100 }';

/** How many of the steps after the alarm a greedy policy stays on GOOD. */
async function stepsOnBrokenArm(adapt: string): Promise<number> {
  const text = shop(`adapt: { type: ${adapt} }`).replace('threshold: 8, warmup: 2', 'threshold: 8, warmup: 490');
  const played = await play(text.replace('steps: 1500', 'steps: 990'));
  assert.deepEqual(played.stepsOf('alarm'), [500]);
  return played.series('GOOD', 'arm').slice(501).filter(Boolean).length;
}

describe('adapting after an alarm', () => {
  // GOOD has had 499 rewards of 10 and one of 1. After n more of 1, of weight w, the policy leaves when
  // (4991·f + n·w) / (500·f + n·w) < 4, that is when n > 997·f / w.
  const cases: [string, number][] = [
    ['keep', 489],
    ['discount, factor: 0.1', 100],
    ['boost, factor: 4, steps: 400', 250],
    // 50 steps count for 750, and 247 plain ones bring the mean to exactly 4.
    ['boost, factor: 15.01, steps: 50', 297],
    ['reset', 1],
  ];
  for (const [adapt, steps] of cases) {
    it(`by ${adapt} leaves a greedy policy on the broken arm for ${steps} steps`, async () => {
      assert.equal(await stepsOnBrokenArm(adapt), steps);
    });
  }

  it('by rollback forgets a passing fault', async () => {
    // 30 steps at −200 sink GOOD's mean below 4 after 15; the detector waits for 20 steps of lower reward.
    const text = shop('adapt: { type: keep }', { drift: 'at: 500, for: 15' })
      .replace('GOOD.price: 1', 'GOOD.margin: -20')
      .replace('warmup: 2', 'warmup: 2, patience: 20');
    const [kept, rolled] = await playAll(`${text}variants: { rolled: { onAlarm.adapt.type: rollback } }`);
    assert.deepEqual(kept.series('GOOD', 'arm').slice(515), runs([985, 0]));
    assert.deepEqual(rolled.series('GOOD', 'arm').slice(515), runs([5, 0], [980, 1]));
  });

  it('does nothing without "onAlarm"', async () => {
    const [recorded, unwatched] = await playAll(
      `${shop('', { policy: 'thompson' }).replace(/onAlarm.*/, '')}variants: { unwatched: { detectors: null } }`,
    );
    assert.ok(recorded.detectors.d.alarms.mean! > 0);
    assert.deepEqual(recorded.series('reward'), unwatched.series('reward'));
  });
});

describe('a fallback', () => {
  it('serves from the step after the alarm for as long as its timer, while detectors pause', async () => {
    const played = await play(shop(`fallback: { type: static }, ${TIMER}`, { policy: 'static, arm: GOOD' }));
    assertAllNear(played.series('reward'), runs([500, 10], [1, 1], [100, 4], [899, 1]));
    assert.deepEqual(played.series('d').map(Number.isNaN).map(Number), runs([501, 0], [100, 1], [899, 0]));
    // The fall from 4 to 1 at the restore is no alarm, since the detector has started over.
    assert.deepEqual((['alarm', 'fallback', 'restored'] as const).map(played.stepsOf), [[500], [500], [600]]);
    const { fallbacks, fallbackShare, fallbackReward, regret } = played.summary;
    assertAllNear(
      [fallbacks, fallbackShare, fallbackReward, regret].map(({ mean }) => mean!),
      [1, 100 / 1500, 4, 900 * 3],
    );
  });

  it('teaches the primary, unless told not to', async () => {
    const text = shop(`adapt: { type: reset }, fallback: { type: random }, ${TIMER}`);
    const [taught, untaught] = await playAll(`${text}variants: { v: { onAlarm.learnDuringFallback: false } }`);
    // A greedy policy that knows nothing tries each arm once.
    const tries = (played: typeof taught) => played.series('GOOD', 'arm').slice(601).filter(Boolean).length;
    assert.deepEqual([tries(taught), tries(untaught)], [0, 1]);
  });

  it('can be a policy that learns', async () => {
    const played = await play(shop(`fallback: { type: thompson }, ${TIMER}`));
    assert.ok(mean(played.series('SAFE', 'arm').slice(551, 601)) > 0.9);
  });

  it('can be the checkpoint from before the change, frozen, whatever is done to the primary', async () => {
    const played = await play(shop(`adapt: { type: reset }, fallback: { type: checkpoint }, ${TIMER}`));
    assert.deepEqual(played.series('GOOD', 'arm').slice(501, 601), runs([100, 1]));
  });

  it('gives a probed primary its share, and keeps it out for as long as it is broken', async () => {
    const probe = 'fallback: { type: static }, restore: { type: probe, share: 0.2 }';
    const played = await play(shop(probe, { policy: 'static, arm: GOOD' }));
    assert.deepEqual(played.stepsOf('restored'), []);
    // 4 standard errors of a share of 999 steps.
    assertNear(mean(played.series('GOOD', 'arm').slice(501)), 0.2, 0.051);
  });

  it('restores a probed primary once it has mended, and no sooner', async () => {
    const probe = 'fallback: { type: static }, restore: { type: probe }';
    const played = await play(shop(probe, { policy: 'static, arm: GOOD', drift: 'at: 500, for: 300' }));
    const [restored] = played.stepsOf('restored');
    // The primary's mean passes 4 when a third of its rewards are 10: some 150 steps on, less as old ones fade.
    assert.ok(restored > 880 && restored < 1050, String(restored));
  });
});

describe('money', () => {
  it('is what the response saves on an incident, times the incidents', async () => {
    const text = shop(`fallback: { type: static }, ${TIMER}`, { policy: 'static, arm: GOOD', replicates: 3 });
    const { money } = await play(`${text}stepEvery: 1h\nincidentsPerYear: 5`);
    assertAllNear([money!.savedPerIncident.mean!, money!.netPerYear.mean!], [100 * 3, 5 * 300]);
    assert.equal(money!.costPerFalseAlarm.n, 0);
  });

  it('charges each false alarm once', async () => {
    // The detector alarms on every 73rd step that it sees, whatever happens: 10 rounds of 73 + 73 steps.
    const { money } = await play(`
      steps: 1460
      stepEvery: 1h
      replicates: 2
      incidentsPerYear: 5
      environment: { type: templates, arms: { SAFE: { cvr: 1, price: 4 }, GOOD: { cvr: 1, price: 10 } } }
      drift: [{ at: 1314, set: { GOOD.price: 1 } }]
      policy: { type: static, arm: GOOD }
      detectors: { d: { type: cusum, metric: cvr, k: 0, baseline: { mean: 0, sd: 1 }, threshold: 72.5 } }
      onAlarm: { fallback: { type: static }, restore: { type: timer, steps: 73 } }`);
    const { costPerFalseAlarm, falseAlarmsPerYear, netPerYear } = money!;
    // A year is six runs. In the incident's round, the fallback gains 3 a step where it would have lost 6.
    assertAllNear(
      [costPerFalseAlarm.mean!, falseAlarmsPerYear.mean!, netPerYear.mean!],
      [73 * 6, 60, 5 * 73 * 9 - 60 * 73 * 6],
    );
  });
});
