import assert from 'node:assert/strict';
import { assertSound, itUnderlines, SHOP, STREAM } from '../support/checking';

const WATCHED = `${STREAM}drift: [{ at: 1000, set: { x.mean: 1 } }]
detectors:
  a: { type: glr, threshold: 20 }
  b: { type: glr, falseAlarmEvery: 500 }
`;

async function variantOf(changes: string, base = WATCHED) {
  return (await assertSound(`${base}variants: { v: { ${changes} } }`)).variants[1];
}

describe('an override', () => {
  it('replaces the whole of what is at its path', async () => {
    const { experiment } = await variantOf('detectors.a: { type: adwin }');
    assert.deepEqual([experiment.detectors.a.type, experiment.detectors.a.threshold], ['adwin', undefined]);
  });

  it('removes with null, from a mapping or a list', async () => {
    const { experiment } = await variantOf('detectors.a: null, drift.0: null');
    assert.deepEqual([Object.keys(experiment.detectors), experiment.drift], [['b'], []]);
  });

  it('matches the longest existing key, and adds a dotted key to a drift', async () => {
    const { experiment } = await variantOf('drift.0.set.x.mean: 3, drift.0.set.x.sd: 2');
    assert.deepEqual(experiment.drift[0].set, { 'x.mean': 3, 'x.sd': 2 });
  });

  it('reaches every name with a star', async () => {
    const { experiment } = await variantOf('detectors.*.patience: 4');
    assert.deepEqual([experiment.detectors.a.patience, experiment.detectors.b.patience], [4, 4]);
  });

  it('drops the budget with a threshold, and the threshold with a budget', async () => {
    const { experiment, budgets } = await variantOf('detectors.a.falseAlarmEvery: 700, detectors.b.threshold: 30');
    assert.deepEqual([budgets, experiment.detectors.b.threshold], [{ a: 700 }, 30]);
  });

  it('sets what the file left to its default, and appends to a list', async () => {
    const { experiment } = await variantOf('stream.metrics.x.sd: 2, drift.1: { at: 2000, set: { x.mean: 5 } }');
    assert.deepEqual([experiment.stream!.metrics.x.sd, experiment.drift[1].at], [2, 2000]);
  });

  it('changes one use of an alias alone', async () => {
    const base = 'stream: { metrics: { x: &n { type: normal }, y: *n } }\n';
    const { metrics } = (await variantOf('stream.metrics.x.mean: 2', base)).experiment.stream!;
    assert.deepEqual([metrics.x.mean, metrics.y.mean], [2, 0]);
  });

  it('gives a variant expectations of its own, or changes one', async () => {
    const base = `${SHOP}expect: { regret: { max: 9 }, armShare.T1: { min: 0.5 } }\n`;
    assert.deepEqual((await variantOf('expect: { reward: { min: 1 } }', base)).expect, { reward: { min: 1 } });
    assert.deepEqual((await variantOf('expect.armShare.T1.min: 0.2', base)).expect, {
      regret: { max: 9 },
      'armShare.T1': { min: 0.2 },
    });
  });
});

describe('the grid', () => {
  it('runs the file as written first, and crosses the sweep with every variant', async () => {
    const { variants } = await assertSound(
      `${STREAM}variants: { v: { seed: 7 } }\nsweep: { steps: [10, 20], replicates: [1, 2] }`,
    );
    assert.deepEqual(
      variants.map(({ name, experiment: { seed, steps, replicates } }) => [name, seed, steps, replicates].join()),
      ['base,1', 'v,7'].flatMap((start) => ['10,1', '10,2', '20,1', '20,2'].map((end) => `${start},${end}`)),
    );
    assert.deepEqual(variants[5].sweep, { steps: 10, replicates: 2 });
    assert.equal(variants[5].label, 'v, steps 10, replicates 2');
  });

  it('does not sweep a part that a variant has removed', async () => {
    const { variants } = await assertSound(
      `${WATCHED}variants: { v: { detectors.a: null } }\nsweep: { detectors.a.patience: [2] }`,
    );
    assert.deepEqual(Object.keys(variants[1].experiment.detectors), ['b']);
  });

  it('splits a shared budget among the detectors that state nothing', async () => {
    const [{ budgets }] = (await assertSound(`${WATCHED}  c: { type: glr }\n  d: { type: glr }\nfalseAlarmEvery: 1000`))
      .variants;
    assert.deepEqual(budgets, { b: 500, c: 2000, d: 2000 });
  });

  it('lets a control be idle', () => assertSound(`${WATCHED}sweep: { drift.0.set.x.mean: [0, 1] }`));

  const LINUCB = SHOP.replace('thompson', 'linucb, alpha: 1');
  itUnderlines('error', [
    ['a value in a variant', `${SHOP}variants: { v: { policy.type: «randm» } }`, /Did you mean "random"/],
    ['a value deep in a variant', `${SHOP}variants: { v: { policy: { type: linucb, alpha: «-1» } } }`, /at least 0/],
    ['the start of a path', `${SHOP}variants: { v: { «polcy.type»: random } }`, /Did you mean "policy"/],
    ['the end of a path', `${LINUCB}variants: { v: { «policy.intercep»: true } }`, /Did you mean "intercept"/],
    ['a removal of nothing', `${WATCHED}variants: { v: { «detectors.aa»: null } }`, /Did you mean "a"/],
    ['an item that a list lacks', `${WATCHED}variants: { v: { «drift.3.at»: 5 } }`, /numbered from 0/],
    ['an item of a list that is absent', `${STREAM}variants: { v: { «drift.0.at»: 5 } }`, /no "drift" to change/],
    ['a starred value, once', `${SHOP}variants: { v: { environment.arms.*.cvr: «2» } }`, /at most 1/],
    ['a variant called base', `${SHOP}variants: { «base»: {} }`, /Rename/],
    [
      'a variant that breaks another line',
      `${SHOP}variants: { «v»: { policy: null } }`,
      /In variant "v".*needs a "policy"/,
    ],
    ['a new type over old keys', `${LINUCB}variants: { v: { «policy.type»: random } }`, /the whole of "policy"/],
    ['a swept value', `${STREAM}sweep: { steps: [10, «-2», 30] }`, /at least 1/],
    ['a swept path, once', `${STREAM}sweep: { «stepz»: [10, 20] }`, /Did you mean "steps"/],
    ['a swept type over old keys', `${LINUCB}sweep: { policy.type: [linucb, «random»] }`, /With type random.*"alpha"/],
    ['the file’s own mistake, once', `${STREAM}seed: «x»\nvariants: { v: {} }\nsweep: { steps: [1, 2] }`, /^"seed"/],
  ]);
  itUnderlines('warning', [
    [
      'a swept value that breaks another line',
      `${WATCHED}sweep: { steps: [2000, «900»] }`,
      /With steps 900, at drift\.0\.at/,
    ],
    ['a star that matches nothing', `${SHOP}variants: { v: { «detectors.*.patience»: 2 } }`, /matches nothing/],
  ]);
});
