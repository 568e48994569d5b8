import assert from 'node:assert/strict';
import { policies } from '../../src/core/policies';
import { Random } from '../../src/core/random';
import { api } from '../support/package';
import { engineSteps, eventsText } from './support';

const shop = {
  steps: 1200,
  replicates: 1,
  environment: {
    type: 'templates',
    arms: {
      T0: { cvr: 0.2, margin: 0.4 },
      T1: { cvr: 0.6, margin: 0.4, ranking: { type: 'reverse-top', k: 5 } },
      T2: { cvr: 0.3, margin: 0.4, ranking: { type: 'shuffle-top', k: 20 } },
      thin: { cvr: 0.9, margin: 0.1 },
    },
  },
  drift: [{ at: 600, set: { 'T1.cvr': 0.02 } }],
  policy: { type: 'thompson' },
  guardrails: { margin: { type: 'cm2-floor', min: 0.15 }, stable: { type: 'rank-stability', k: 10, max: 0.3 } },
  detectors: { drop: { type: 'page-hinkley', metric: 'cvr', direction: 'down', delta: 0.1, threshold: 10 } },
  onAlarm: { adapt: { type: 'reset' }, fallback: { type: 'static', arm: 'T0' }, restore: { type: 'timer', steps: 50 } },
};

/** Pays the service what the engine's environment paid, and requires the same choices and events. */
async function follow(scenario): Promise<string> {
  const rows = engineSteps(scenario);
  const random = new Random('saves');
  let bandit = await api.createBandit(scenario);
  for (const row of rows) {
    assert.equal(bandit.inFallback, row.fallback === 1);
    const choice = JSON.parse(JSON.stringify(bandit.choose()));
    assert.equal(choice.arm, row.arm, `step ${row.step}`);
    if (random.uniform() < 0.01) bandit = await api.createBandit(scenario, { state: bandit.save() });
    assert.equal(eventsText(bandit.learn(choice, row.reward, row)), row.events, `step ${row.step}`);
  }
  assert.ok(rows.every(({ arm }) => arm !== 'thin'));
  return rows
    .map(({ events }) => events)
    .filter(Boolean)
    .join(' ');
}

describe('a bandit', () => {
  const responses = {
    timer: { ...shop.onAlarm, adapt: { type: 'rollback' }, fallback: { type: 'checkpoint' } },
    // The fallback is the arm that broke, so the primary is sure to win its traffic back.
    probe: { ...shop.onAlarm, fallback: { type: 'static', arm: 'T1' }, restore: { type: 'probe', confidence: 0.5 } },
  };
  for (const [name, onAlarm] of Object.entries(responses)) {
    it(`takes the engine’s steps through an alarm, a ${name} and saves at random steps`, async () => {
      assert.match(await follow({ ...shop, onAlarm }), /alarm:drop fallback .*restored/);
    });
  }

  for (const { type, example } of policies) {
    it(`goes on the same after a save, with ${type}`, async () => {
      const options = { arms: ['T0', 'T1', 'A'], segments: ['new', 'known'], features: 1, seed: 7 };
      const play = (bandit, seed) => {
        const random = new Random(seed);
        return Array.from({ length: 400 }, () => {
          const choice = bandit.choose({ segment: options.segments[random.below(2)], features: [random.normal()] });
          bandit.learn(choice, Number(random.uniform() < (choice.arm === 'T1' ? 0.5 : 0.4)));
          return choice.arm;
        });
      };
      const first = await api.createPolicy({ type, ...example }, options);
      play(first, 'before');
      const second = await api.createPolicy({ type, ...example }, { ...options, state: first.save() });
      assert.deepEqual(play(second, 'after'), play(first, 'after'));
      assert.equal(second.save(), first.save());
    });
  }

  it('learns each segment’s own arm from rewards that come late and out of order', async () => {
    const bandit = await api.createPolicy({ type: 'linear-thompson' }, { arms: ['a', 'b'], segments: ['a', 'b'] });
    let choices = [];
    for (let round = 0; round < 20; round++) {
      choices = Array.from({ length: 40 }, (_, i) => bandit.choose({ segment: 'ab'[i % 2] }));
      for (const choice of choices.reverse()) bandit.learn(choice, Number(choice.arm === choice.segment));
    }
    assert.ok(choices.filter(({ arm, segment }) => arm === segment).length >= 38);
  });

  it('gathers impressions into steps where the scenario has traffic', async () => {
    const bandit = await api.createBandit({
      environment: { type: 'templates', traffic: 10, arms: { A: { cvr: 0.5 } } },
      policy: { type: 'random' },
      guardrails: { floor: { type: 'slo', metric: 'cvr', min: 0.4, window: 1 } },
    });
    const bucket = (purchases) => {
      for (let i = 0; i < 10; i++)
        assert.deepEqual(bandit.learn(bandit.choose(), 0, { cvr: Number(i < purchases) }), []);
      return bandit.endStep().map(({ kind, step, value }) => [kind, step, value]);
    };
    assert.deepEqual([bucket(5), bucket(3)], [[], [['breach', 1, 0.3]]]);
  });

  it('serves a variant, and falls back for an alarm from elsewhere', async () => {
    const bandit = await api.createBandit(
      { ...shop, variants: { other: { 'onAlarm.fallback.arm': 'T1' } } },
      { variant: 'other' },
    );
    assert.deepEqual(bandit.respond('paged'), [{ kind: 'fallback', step: 0, reason: 'paged' }]);
    assert.deepEqual(bandit.choose(), { arm: 'T1', servedBy: 'fallback' });
    assert.deepEqual(bandit.respond('paged again'), []);
    await assert.rejects(api.createBandit(shop, { variant: 'other' }), /Unknown variant "other"/);
  });

  it('keeps its state through an edit to how the scenario is tried out', async () => {
    const bandit = await api.createBandit(shop);
    bandit.learn(bandit.choose(), 1, { cvr: 1 });
    assert.equal((await api.createBandit({ ...shop, drift: [], replicates: 9 }, { state: bandit.save() })).step, 1);
  });

  it('refuses a bad call, and is none the worse for it', async () => {
    const bandit = await api.createBandit(shop);
    const choice = bandit.choose();
    const before = bandit.save();
    assert.throws(() => bandit.learn(choice, NaN, { cvr: 0 }), /reward is NaN/);
    assert.throws(() => bandit.learn(choice, 1), /cvr is undefined/);
    assert.throws(() => bandit.learn(choice, 1, { cvr: null }), /cvr is null/);
    assert.throws(() => bandit.learn({ ...choice, arm: 'T9' }, 1, { cvr: 1 }), /Unknown arm "T9"/);
    assert.throws(() => bandit.choose({ features: [1] }), /0 features/);
    assert.equal(bandit.save(), before);
    await assert.rejects(api.createBandit({ stream: { metrics: { x: { type: 'normal' } } } }), /use createMonitor/);
  });
});
