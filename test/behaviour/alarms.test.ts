import assert from 'node:assert/strict';
import { assertAllNear, assertNear, play, playAll, runs } from '../support/running';

/** Its evidence is the value itself. */
const PLAIN = 'type: ewma, lambda: 1, baseline: { mean: 0, sd: 1 }, direction: up, threshold: 1';
/** Its evidence grows by 1 a step while the mean is 1.5, so it alarms on every fifth. */
const FIFTH = 'type: cusum, k: 0.5, baseline: { mean: 0, sd: 1 }, threshold: 4.5';

const onValues = (values: (number | '')[], detector: string, data = '') =>
  play(`data: { type: csv, path: a.csv${data} }\ndetectors: { d: { ${detector}, metric: x } }`, {
    'a.csv': `x,other\n${values.map((value) => `${value},1`).join('\n')}`,
  });

const onLevel = (drift: string, detector = FIFTH, start = 0) =>
  play(`
    steps: 100
    replicates: 12
    stream: { metrics: { x: { type: normal, mean: ${start}, sd: 0 } } }
    drift: [${drift}]
    detectors: { d: { ${detector} } }`);

describe('alarms', () => {
  it('need evidence above the threshold, not at it', async () => {
    assert.deepEqual((await onValues([0, 1, 1.5, -9, 0], PLAIN)).stepsOf('alarm'), [2]);
  });

  it('wait for a leaky count of steps over the threshold', async () => {
    // The count goes 1, 2, 1, 2, 3; then afresh 1, 0, 0, 0, 1, 2, 3.
    const values = [2, 2, 0, 2, 2, 2, 0, 0, 0, 2, 2, 2];
    assert.deepEqual((await onValues(values, `${PLAIN}, patience: 3`)).stepsOf('alarm'), [4, 11]);
  });

  it('agree with a plain counter for any patience', async () => {
    const values = Array.from({ length: 400 }, (_, i) => Number((1.1 + Math.sin(i * i)).toFixed(3)));
    for (const patience of [1, 2, 5]) {
      let count = 0;
      const expected = values.flatMap((value, step) => {
        count = Math.max(0, count + (value > 1 ? 1 : -1)) % patience;
        return value > 1 && count === 0 ? [step] : [];
      });
      assert.deepEqual((await onValues(values, `${PLAIN}, patience: ${patience}`)).stepsOf('alarm'), expected);
    }
  });

  it('are followed by a new warm-up, in which the new level is learnt', async () => {
    const values = [0, 50, 100].flatMap((level) => Array.from({ length: 30 }, (_, i) => level + (i % 2)));
    const played = await onValues(values, 'type: cusum, warmup: 10, threshold: 5');
    assert.deepEqual(played.stepsOf('alarm'), [30, 60]);
  });

  it('skip a missing value, and count it', async () => {
    const played = await onValues([1.5, 1.5, '', '', 1.5, 1.5, 1.5], FIFTH);
    assert.deepEqual([played.stepsOf('alarm'), played.detectors.d.skipped], [[6], 2]);
  });

  it('skip an excluded span, which is not missing', async () => {
    const played = await onValues([0, 9, 9, 0, 9], PLAIN, ', exclude: [{ from: 1, to: 2 }]');
    assert.deepEqual([played.stepsOf('alarm'), played.detectors.d.skipped], [[4], 0]);
  });

  it('give the direction, the step of the change and the levels on both sides', async () => {
    const [alarm] = (await onLevel('{ at: 20, set: { x.mean: -1.5 } }')).events;
    assert.deepEqual(alarm, {
      ...{ kind: 'alarm', step: 24, detector: 'd', metric: 'x', isFalse: false },
      ...{ direction: 'down', changeStep: 20, aspect: 'level', before: 0, after: -1.5 },
    });
  });
});

describe('the score of a detector', () => {
  const means = ({ detectors: { d } }: Awaited<ReturnType<typeof play>>) =>
    [d.alarms, d.falseAlarms, d.delay, d.missed, d.chargedDelay].map(({ mean }) => mean);

  it('counts the delay up to and including the first alarm', async () => {
    const played = await onLevel('{ at: 90, set: { x.mean: 1.5 } }');
    assert.deepEqual(means(played), [2, 0, 5, 0, 5]);
    assert.equal(played.detectors.d.chance!.verdict, 'better');
  });

  it('charges a miss the time that was left', async () => {
    assert.deepEqual(means(await onLevel('{ at: 97, set: { x.mean: 1.5 } }')), [0, 0, null, 1, 3]);
  });

  it('misses a change that has no alarm before the next', async () => {
    const played = await onLevel('{ at: 10, set: { x.mean: 0.4 } }, { at: 95, set: { x.mean: 1.5 } }');
    assert.deepEqual(means(played), [1, 0, 5, 0.5, (85 + 5) / 2]);
  });

  it('takes alarms before the first drift for false, and sees that a clock is no better than chance', async () => {
    // It alarms on steps 4, 9, 14 and so on, whatever happens.
    const played = await onLevel('{ at: 52, set: { x.mean: 1.501 } }', FIFTH, 1.5);
    assert.deepEqual(means(played), [20, 10, 3, 0, 3]);
    const { chance, achieved } = played.detectors.d;
    assert.deepEqual([chance!.delay.mean, chance!.verdict, achieved], [3, 'no-better', 5.2]);
  });

  it('has no false alarms, delay or misses on real data with no known change', async () => {
    const { alarms, falseAlarms, delay, missed } = (await onValues([0, 2, 0], PLAIN)).detectors.d;
    assert.deepEqual(alarms, { mean: 1, low: 1, high: 1, n: 1 });
    for (const none of [falseAlarms, delay, missed])
      assert.deepEqual(none, { mean: null, low: null, high: null, n: 0 });
  });

  it('has precision and recall against known changes', async () => {
    const values = [2, 0, 0, 0, 2, 2, 0, 0, 0, 0];
    const { precision, recall, delay } = (await onValues(values, PLAIN, ', changes: [3, 7]')).detectors.d;
    assertAllNear([precision!, recall!, delay.mean!], [1 / 3, 1 / 2, 2]);
  });
});

describe('recovery', () => {
  const afterDrift = (more: string) =>
    play(`
      steps: 400
      replicates: 1
      environment: { type: bernoulli, arms: { A: { p: 1 }, B: { p: 0.5 } } }
      policy: { type: static }
      ${more}`);

  it('ends where the next 50 steps first earn 90% of the best', async () => {
    // A earns nothing until it is taken away at 130. Five such steps in 50 leave 90%: the window starts at 125.
    const { summary } = await afterDrift(
      'drift: [{ at: 100, set: { A.p: 0 } }, { at: 100, over: 60, set: { A.available: false } }]',
    );
    assert.deepEqual([summary.recovery.mean, summary.unrecovered.mean], [25, 0]);
    assertNear(summary.regret.mean, 30 * 0.5);
  });

  it('takes no time where the loss is small, and has no value where it never comes', async () => {
    const small = await afterDrift('drift: [{ set: { A.p: 0.46 } }]');
    assert.equal(small.summary.recovery.mean, 0);
    const { summary } = await afterDrift('drift: [{ set: { A.p: 0.44 } }]');
    assert.deepEqual([summary.recovery.n, summary.unrecovered.mean], [0, 1]);
  });
});

describe('"by: arm"', () => {
  it('does not take a switch of arms for drift, and names the arm that changed', async () => {
    const [pooled, apart, changed] = await playAll(`
      steps: 600
      replicates: 1
      environment: { type: templates, noise: 0.1, arms: { T0: { cvr: 1, price: 1 }, T1: { cvr: 1, price: 5 } } }
      policy: { type: static, arm: T1 }
      drift: [{ at: 200, set: { T1.available: false } }]
      detectors: { d: { type: cusum, warmup: 100, threshold: 20 } }
      variants:
        apart: { detectors.d.by: arm }
        changed: { detectors.d.by: arm, drift.1: { at: 400, set: { T0.price: 4 } } }`);
    const alarms = ({ events }: typeof pooled) =>
      events.flatMap((event) => (event.kind === 'alarm' ? [[event.step, event.arm]] : []));
    assert.deepEqual([pooled, apart, changed].map(alarms), [[[200, undefined]], [], [[400, 'T0']]]);
    assert.deepEqual(changed.series('T1', 'arm'), runs([200, 1], [400, 0]));
  });
});
