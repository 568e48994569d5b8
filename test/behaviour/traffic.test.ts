import assert from 'node:assert/strict';
import { assertAllNear, assertNear, covariance, mean, play, playAll, runs, sum } from '../support/running';

const shop = (environment: string, more = '', { cvr = 1, policy = 'static', steps = 1000 } = {}) => `
steps: ${steps}
replicates: 1
environment: { type: templates, ${environment}, arms: { T0: { cvr: ${cvr}, price: 10, margin: 0.5 }, T1: { cvr: 0.04, price: 10, margin: 0.5 } } }
policy: { type: ${policy} }
${more}`;

describe('an environment', () => {
  it('pays CM2, or GMV when asked', async () => {
    const [cm2, gmv] = await playAll(shop('noise: 0', 'variants: { v: { environment.reward: gmv } }'));
    const { reward, gmv: sales, cm2: margin } = gmv.summary;
    assertAllNear([cm2.summary.reward.mean!, reward.mean!, sales.mean!, margin.mean!], [5, 10, 10, 5]);
  });

  it('gives every policy the same luck', async () => {
    const [first, mixed] = await playAll(shop('noise: 1', 'variants: { v: { policy.type: random } }', { cvr: 0.04 }));
    assert.deepEqual(mixed.series('reward'), first.series('reward'));
    assertNear(mixed.armShare.T1.mean, 0.5, 0.064);
  });
});

describe('traffic', () => {
  it('makes a step a bucket of binomial purchases, and counts regret for each impression', async () => {
    const played = await play(shop('traffic: 1000', '', { cvr: 0.02 }));
    const purchases = played.series('purchases');
    // The variance is 19.6. 4 standard errors of the mean are 0.56, and of the variance 3.5.
    assertNear(mean(purchases), 20, 0.56);
    assertNear(covariance(purchases), 19.6, 3.5);
    assertAllNear(
      played.series('reward'),
      purchases.map((count) => 5 * count),
    );
    assertAllNear(
      played.series('cvr'),
      purchases.map((count) => count / 1000),
    );
    assertNear(played.summary.regret.mean, 1e6 * 0.02 * 5, 1e-3);
  });

  it('is split between arms within a bucket, and none is lost', async () => {
    const played = await play(shop('traffic: 1001', '', { policy: 'random' }));
    const [first, second] = [played.series('impressions.T0'), played.series('impressions.T1')];
    assert.deepEqual(
      first.map((count, step) => count + second[step]),
      runs([1000, 1001]),
    );
    assert.ok(first.filter((count) => count > 0 && count < 1001).length > 990);
  });

  it('follows its seasons', async () => {
    const traffic = 'traffic: { mean: 1000000, season: { period: 4, amplitude: 0.5 } }';
    const impressions = (await play(shop(traffic, '', { steps: 4 }))).series('impressions');
    // 4 Poisson standard deviations.
    [1e6, 1.5e6, 1e6, 0.5e6].forEach((usual, step) => assertNear(impressions[step], usual, 4 * Math.sqrt(usual)));
  });

  it('changes nothing at one impression a step', async () => {
    const [plain, stated] = await playAll(
      shop('noise: 1', 'variants: { v: { environment.traffic: 1, environment.rewardDelay: 0 } }', {
        policy: 'thompson',
      }),
    );
    assert.deepEqual(stated.summary, plain.summary);
  });

  it('can stop, which leaves a gap in rates and no alarm', async () => {
    const more =
      'drift: [{ at: 600, for: 5, set: { traffic: 0 } }]\ndetectors: { d: { type: auto, metric: cvr, threshold: 15 } }';
    const played = await play(shop('traffic: 1000', more, { cvr: 0.02 }));
    assert.deepEqual(played.series('cvr').map(Number.isNaN).map(Number), runs([600, 0], [5, 1], [395, 0]));
    assert.deepEqual(played.events, []);
  });
});

describe('a reward’s delay', () => {
  for (const traffic of [1, 50]) {
    it(`is exact when fixed, at ${traffic} a step`, async () => {
      const drift = 'drift: [{ at: 10, set: { T0.price: 2 } }]';
      const played = await play(shop(`traffic: ${traffic}, rewardDelay: 3`, drift, { steps: 20 }));
      assertAllNear(played.series('reward'), runs([3, 0], [10, 5 * traffic], [7, traffic]));
    });

    it(`has its stated mean when random, at ${traffic} a step`, async () => {
      const { summary } = await play(
        shop(`traffic: ${traffic}, rewardDelay: { mean: 8 }`, '', { steps: 200 }).replace(
          'replicates: 1',
          'replicates: 400',
        ),
      );
      // By Little's law, 8 steps' rewards are on their way at the end. Their count has a variance of at most its mean.
      assertNear(200 - (200 * summary.reward.mean!) / (5 * traffic), 8, 4 * Math.sqrt(8 / traffic / 400));
    });
  }

  it('holds back what the policy learns', async () => {
    const [prompt, late] = await playAll(
      shop('noise: 0', 'variants: { v: { environment.rewardDelay: 200 } }', { policy: 'thompson' }),
    );
    const onWorse = (played: typeof late) => sum(played.series('T1', 'arm').slice(0, 200));
    // Knowing nothing, it serves each arm half the time: 4 standard deviations are 28.
    assertNear(onWorse(late), 100, 28);
    assert.ok(onWorse(prompt) < 20);
  });
});
