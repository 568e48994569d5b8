import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { driftlab, folderWith } from '../support/cli';
import { until } from '../support/data';
import { api, output, started } from '../support/package';
import { samplesOf } from '../support/samples';

/** In TypeScript, with a script of its own: serves each arm for `stay` steps in turn. */
const policy = (first = '') => `import { definePolicy, steps, type Request } from 'driftlab';
import { next } from './lib/next.js';
export default definePolicy({
  params: { stay: steps().default(1) },
  create({ stay }, { arms }) {
    const state = { served: 0 };
    return {
      state,
      choose(request: Request): number {
        ${first}
        return next(state.served++, stay, arms.length);
      },
      learn() {},
    };
  },
});`;

/** In CommonJS: the evidence is the value itself. */
const detector = `const { defineDetector } = require('driftlab');
module.exports = defineDetector({
  create: () => ({
    state: {},
    observe: ({ value }) => value,
    explain: () => ({ direction: 'up', changeStep: 0, aspect: 'level', before: 0, after: 1 }),
  }),
});`;

/** As an ES module: each arm pays its `pay`, with no noise. */
const environment = `import { armKnobs, defineEnvironment, z } from 'driftlab';
export default defineEnvironment({
  params: { arms: z.record(z.string(), z.object({ pay: z.number() })) },
  shape: ({ arms }) => ({ arms: Object.keys(arms), knobs: armKnobs(arms) }),
  create({ arms }) {
    const expected = new Float64Array(Object.keys(arms).length);
    return {
      state: {},
      expected,
      retune: () => expected.set(Object.values(arms).map(({ pay }) => pay)),
      serve(arm, request, outcome) { outcome.reward = expected[arm]; },
    };
  },
});`;

const scenario = {
  steps: 12,
  replicates: 2,
  environment: { type: 'module', path: './environment.mjs', arms: { A: { pay: 1 }, B: { pay: 3 } } },
  drift: [{ at: 8, set: { 'A.pay': 5 } }],
  policy: { type: 'module', path: './policy.ts', stay: 2 },
  detectors: { high: { type: 'module', path: './detector.cjs', threshold: 4 } },
};

function project(files = {}, keys = {}) {
  return folderWith({
    'a.drift.yaml': stringify({ ...scenario, ...keys }),
    'policy.ts': policy(),
    'lib/next.ts': 'export const next = (n: number, stay: number, arms: number) => Math.floor(n / stay) % arms;',
    'detector.cjs': detector,
    'environment.mjs': environment,
    ...files,
  });
}

const RUN = ['run', 'a.drift.yaml', '--json'];
const STEPS = ['export', 'steps', 'a.drift.yaml'];

describe('a user’s modules', () => {
  it('run as a policy, a detector and an environment, under drift and in a sweep', () => {
    const { variants } = JSON.parse(output(project({}, { sweep: { 'policy.stay': [2, 12] } }), ...RUN));
    // A A B B A A B B | A A B B falls short by 2 on six steps; A throughout, on the eight before the drift.
    assert.deepEqual(
      variants.map(({ summary }) => summary.regret.mean),
      [12, 16],
    );
    assert.deepEqual(
      variants[0].events.map(({ step }) => step),
      [8, 9],
    );
  });

  it('are calibrated to a budget', () => {
    const folder = project({
      'a.drift.yaml': stringify({
        stream: { metrics: { x: { type: 'normal' } } },
        detectors: { high: { type: 'module', path: './detector.cjs', falseAlarmEvery: 1000 } },
      }),
    });
    output(folder, 'calibrate', 'a.drift.yaml', '--write');
    const threshold = Number(/threshold: ([\d.]+)/.exec(readFileSync(join(folder, 'a.drift.yaml'), 'utf8'))[1]);
    // A standard normal passes 2.97 one time in 670, and 3.21 one time in 1,500.
    assert.ok(threshold > 2.97 && threshold < 3.21, String(threshold));
  });

  it('are exported, with what they print kept out of the CSV and the JSON', () => {
    const folder = project({ 'policy.ts': policy('console.log("hello");') });
    const { stdout, stderr } = driftlab(folder, ...STEPS);
    assert.equal(
      stdout
        .trim()
        .split('\n')
        .map((line) => line.split(',')[1])
        .join(' '),
      'arm A A B B A A B B A A B B',
    );
    assert.match(stderr, /^hello\n/);
    assert.equal(JSON.parse(output(folder, ...RUN)).variants.length, 1);
  });

  it('cannot stand in for the code of an earlier run or state', async () => {
    const folder = project();
    const file = join(folder, 'a.drift.yaml');
    output(folder, ...RUN, '--out', 'out');
    const bandit = await api.createBandit(file);
    for (let step = 0; step < 2; step++) bandit.learn(bandit.choose(), 0);
    const state = bandit.save();
    assert.equal((await api.createBandit(file, { state })).choose().arm, 'B');

    appendFileSync(join(folder, 'lib/next.ts'), '\n// Edited.');
    assert.match(driftlab(folder, 'export', 'steps', 'out').stderr, /a module has changed/);
    await assert.rejects(api.createBandit(file, { state }), { name: 'StateError', message: /module has changed/ });
  });

  it('show an exception at their own line', async () => {
    const folder = project({ 'policy.ts': policy('if (request.step === 5) throw new RangeError("oops");') });
    const message = /policy\.ts:10:39: error: RangeError: oops\n?$/;
    for (const args of [RUN, STEPS]) {
      const { status, stderr } = driftlab(folder, ...args);
      assert.match(stderr, message);
      assert.equal(status, 1);
    }
    await assert.rejects(api.run(join(folder, 'a.drift.yaml')), { name: 'ScenarioError', message });
  });

  const mistakes = {
    'a syntax error': [{ 'lib/next.ts': '\nexport const next = (;' }, /next\.ts:2:\d+: error: SyntaxError/],
    'await at the top level': [{ 'lib/next.ts': '\nawait Promise.resolve();' }, /next\.ts:2:\d+: error: SyntaxError/],
    'a missing import': [{ 'lib/next.ts': '\nrequire("./nowhere");' }, /next\.ts:2:\d+: .*Cannot find module/],
    'no export': [{ 'policy.ts': '' }, /policy\.ts:1:1: .*export default definePolicy/],
    'a missing method': [{ 'policy.ts': policy().replace('learn() {},', '') }, /no method "learn"/],
    'an arm that there is not': [{ 'policy.ts': policy('return 7;') }, /policy\.ts.*"choose" returned 7 at step 0/],
    'a Map in the state': [
      { 'policy.ts': policy().replace('served: 0', 'a: [new Map()]') },
      /"state\.a\.0" can be neither/,
    ],
    'evidence of NaN': [{ 'detector.cjs': detector.replace('=> value', '=> NaN') }, /"observe" returned NaN/],
    'an empty finding': [{ 'detector.cjs': detector.replace('changeStep: 0,', '') }, /"explain" must return/],
    'no reward': [{ 'environment.mjs': environment.replace('outcome.reward =', 'return') }, /"serve" gave no reward/],
    'a discount that they cannot make': [
      { 'a.drift.yaml': stringify({ ...scenario, onAlarm: { adapt: { type: 'discount' } } }) },
      /no method "discount"/,
    ],
    'a misspelt parameter': [
      { 'a.drift.yaml': stringify(scenario).replace('stay', 'stai') },
      /a\.drift\.yaml:18:3: .*Did you mean "stay"/,
    ],
  };
  for (const [name, [files, message]] of Object.entries(mistakes)) {
    it(`are told of ${name}`, () =>
      assert.rejects(api.run(join(project(files), 'a.drift.yaml'), { workers: 1 }), {
        name: 'ScenarioError',
        message,
      }));
  }

  const loop = 'require("fs").writeFileSync("looping", ""); for (;;);';
  for (const [when, text, args] of [
    ['as they load', `${loop}\n${policy()}`, RUN],
    ['in a run', policy(loop), RUN],
    ['in an export', policy(loop), STEPS],
  ]) {
    it(`can be cancelled in an endless loop ${when}, and nothing is saved`, async () => {
      const folder = project({ 'policy.ts': text });
      const command = started(folder, [...args, '--out', 'out']);
      await until(() => existsSync(join(folder, 'looping')));
      assert.deepEqual(await command.stop('SIGINT'), { status: 130, stdout: '', stderr: 'Cancelled.\n' });
      assert.deepEqual(
        readdirSync(folder).filter((name) => /^out$|draft$/.test(name)),
        [],
      );
    });
  }

  it('run as the manual writes them', () => {
    const { files, commands } = samplesOf('extending.md');
    const { variants } = JSON.parse(output(folderWith(files), ...commands[0], '--json'));
    assert.deepEqual(
      variants.map(({ expectations }) => expectations[0].passed),
      [true, true],
    );
  });

  it('meet the example’s expectations', () => {
    const { variants } = JSON.parse(
      output(join(__dirname, '../../examples/own-detector'), 'run', 'own-detector.drift.yaml', '--json'),
    );
    assert.deepEqual(
      variants[0].expectations.map(({ passed }) => passed),
      [true, true],
    );
  });
});
