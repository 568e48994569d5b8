import assert from 'node:assert/strict';
import { join } from 'node:path';
import { parse } from 'yaml';
import { folderWith } from '../support/cli';
import { api, output } from '../support/package';

const text = `name: Two arms
steps: 100
replicates: 3
environment: { type: bernoulli, arms: { A: { p: 0.2 }, B: { p: 0.7 } } }
policy: { type: static, arm: A }
variants:
  best: { policy.arm: B }
`;

describe('run, from the API', () => {
  it('gives what the command prints, from a file, a text or an object', async () => {
    const folder = folderWith({ 'a.drift.yaml': text });
    const printed = JSON.parse(output(folder, 'run', 'a.drift.yaml', '--json'));
    for (const source of [join(folder, 'a.drift.yaml'), { text }, parse(text)])
      assert.deepEqual(await api.run(source, { workers: 1 }), printed);
    // 100 steps, each 0.5 short of the best arm.
    assert.ok(Math.abs(printed.variants[0].summary.regret.mean - 50) < 1e-9);
  });

  it('runs one variant, and returns a failed expectation', async () => {
    const { variants } = await api.run({ text: `${text}expect: { regret: { min: 1 } }` }, { variant: 'best' });
    assert.deepEqual(
      variants.map(({ name, expectations }) => [name, expectations[0].passed]),
      [['best', false]],
    );
  });

  it('locates a mistake by its line in a text, and by its path in an object', async () => {
    const wrong = text.replace('arm: A', 'arm: Z');
    await assert.rejects(api.run({ text: wrong }), { name: 'ScenarioError', message: /^scenario:5:30: error: .*"Z"/ });
    await assert.rejects(api.run(parse(wrong)), { name: 'ScenarioError', message: /^policy\.arm: .*"Z"/ });
    assert.deepEqual(
      (await api.check({ text: wrong })).map(({ code }) => code),
      ['unknown-arm'],
    );
    assert.deepEqual(await api.check({ text }), []);
  });

  it('refuses a text in place of a path, and a number of threads that is none', async () => {
    await assert.rejects(api.run(text), /\{ text \}/);
    await assert.rejects(api.run({ text }, { workers: 0 }), /"workers"/);
  });

  it('stops when its signal aborts', async () => {
    const stop = new AbortController();
    const onProgress = ({ phase }) => phase === 'running' && stop.abort(new Error('enough'));
    const endless = { ...parse(text), steps: 2e9 };
    await assert.rejects(api.run(endless, { signal: stop.signal, onProgress, workers: 1 }), /enough/);
  });
});
