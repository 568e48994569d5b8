import assert from 'node:assert/strict';
import { verdict } from '../../src/results/verdict';
import { alarmTimes, ALARM_TIME } from '../support/cpu-log';
import { assertNear, play, playAll } from '../support/running';

const RANKINGS = [
  '',
  ', ranking: { type: reverse-top, k: 5 }',
  ', ranking: { type: shuffle-top, k: 10 }',
  ', ranking: { type: rotate, by: 2 }',
];
const RATES = ['cvr: 0.05, price: 50', 'cvr: 0.12, price: 60', 'cvr: 0.08, price: 45', 'cvr: 0.06, price: 55'];

const shop = (margins = [0.4, 0.4, 0.4, 0.4], more = '') => `
seed: 42
steps: 3000
environment:
  type: templates
  noise: 0.5
  ${more}
  arms: { ${RATES.map((rates, i) => `T${i}: { ${rates}, margin: ${margins[i]}${RANKINGS[i]} }`).join(', ')} }
drift: [{ at: 1500, set: { T1.cvr: 0.02, T3.cvr: 0.15 } }]`;
const FALLBACK = 'fallback: { type: static, arm: T0 }, restore: { type: timer, steps: 100 }';

// The figures of the first are those of the chapter's own Python.
describe('the chapter’s shop', () => {
  it('as printed earns 1.32, with a regret of 5,314 and 17 fallbacks that are no better than chance', async () => {
    const played = await play(`${shop(undefined, 'noiseFeatures: 5')}
replicates: 400
policy: { type: linucb, alpha: 1.5, intercept: false }
detectors: { d: { type: page-hinkley, direction: down, delta: 0.01, threshold: 30, warmup: 30, patience: 5 } }
onAlarm: { ${FALLBACK}, learnDuringFallback: false }`);
    assertNear(played.summary.reward.mean, 1.32, 0.03);
    assertNear(played.summary.regret.mean, 5314, 0.03 * 5314);
    assertNear(played.summary.fallbacks.mean, 17, 1.5);
    assert.match(verdict(played).text, /no better than chance/);
  });

  it('with a sound policy and detector earns 2.7', async () => {
    const played = await play(`${shop()}
replicates: 200
policy: { type: linucb, alpha: 10 }
detectors: { d: { type: page-hinkley, direction: down, delta: 1.2, threshold: 150 } }
onAlarm: { adapt: { type: reset }, ${FALLBACK} }`);
    assertNear(played.summary.reward.mean, 2.7, 0.1);
    assert.equal(played.detectors.d.chance!.verdict, 'better');
  });

  it('under guardrails never serves T2, keeps Delta-Rank within each limit, and learns under any above 0', async () => {
    const all = await playAll(`${shop([0.4, 0.3, 0.1, 0.45])}
replicates: 30
policy: { type: thompson }
guardrails:
  margin: { type: cm2-floor, min: 0.15 }
  stability: { type: rank-stability, k: 10, measure: weighted, window: 50 }
variants: { early: { drift.0.at: 500 } }
sweep: { guardrails.stability.max: [0, 0.02, 0.05, 0.1, 0.3, 1] }`);
    assert.equal(all.length, 12);
    for (const { label, sweep, armShare, summary, each } of all) {
      const limit = Number(sweep['guardrails.stability.max']);
      assert.equal(armShare.T2.mean, 0, label);
      assert.ok(Math.max(...each('guardrails.stability.value')) <= limit, label);
      assert.equal(summary.reward.mean! > 2, limit > 0, label);
    }
  });
});

describe('a plain shift', () => {
  it('of one standard deviation takes Page-Hinkley 38.2 steps, with no miss', async () => {
    const { detectors } = await play(`
      seed: 42
      steps: 1500
      replicates: 1000
      stream: { metrics: { reward: { type: normal, mean: 5 } } }
      drift: [{ at: 1000, set: { reward.mean: 4 } }]
      detectors: { d: { type: page-hinkley, direction: down, delta: 0.5, threshold: 18.4, warmup: 10 } }`);
    assertNear(detectors.d.delay.mean, 38.2, 1.2);
    assert.equal(detectors.d.missed.mean, 0);
  });

  it('in a server’s log gives one alarm, at its row’s time', async () => {
    assert.deepEqual(await alarmTimes(), [ALARM_TIME]);
  });
});
