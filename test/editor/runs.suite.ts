import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import type { RunResult } from '../../src/results/result';
import { ENDLESS, JUMP, loadRows, ON_DATA, QUIET_CSV } from '../support/editor-samples';
import { eventually } from '../support/eventually';
import { closeAll, errorsIn, open, replace, services, write } from './workspace';

const run = (...args: unknown[]) => vscode.commands.executeCommand<RunResult>('driftlab.run', ...args);
const stateOf = async ({ uri }: vscode.TextDocument) => (await services()).runs.find(uri)?.state;
const becomes = (document: vscode.TextDocument, status: string) =>
  eventually(async () => (await stateOf(document))?.status === status);

describe('Run Scenario', () => {
  afterEach(closeAll);

  it('runs the text as it is, unsaved, and opens a panel beside it', async () => {
    const document = await open('unsaved.drift.yaml', JUMP);
    await replace(document, 'threshold: 15', 'threshold: 24');
    // The sum gains 9.5 ± 1 a step, so it passes 24 on the third.
    assert.equal((await run()).variants[0].detectors.slow.delay.mean, 3);
    await eventually(() => vscode.window.tabGroups.all[1]?.activeTab?.label === 'Results: unsaved');
  });

  it('runs untitled text, with paths from the workspace', async () => {
    await write('load.csv', QUIET_CSV);
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: ON_DATA }));
    assert.equal((await run()).variants[0].steps, 600);
  });

  it('runs one variant, and drills into that variant', async () => {
    const { uri } = await open('variant.drift.yaml', `${JUMP}variants:\n  early: { drift.0.at: 50 }\n`);
    assert.deepEqual(
      (await run(uri, 'early')).variants.map(({ name }) => name),
      ['early'],
    );
    const trace = await (await services()).runs.find(uri)!.trace({ variant: 0, replicate: 0, from: 49, to: 51 });
    const latency = trace.series.find(({ name, role }) => name === 'latency' && role === 'metric')!;
    assert.deepEqual(
      Array.from(latency.mean, (value) => value > 105),
      [false, true],
    );
  });

  it('goes stale on an edit, and is current again once that is undone', async () => {
    const document = await open('stale.drift.yaml', JUMP);
    await run();
    await replace(document, 'at: 200', 'at: 201');
    await becomes(document, 'stale');
    await replace(document, 'at: 201', 'at: 200');
    await becomes(document, 'done');
  });

  it('goes stale when its data changes', async () => {
    await write('grows.csv', QUIET_CSV);
    const document = await open('grows.drift.yaml', ON_DATA.replace('load.csv', 'grows.csv'));
    await run();
    await eventually(async () => {
      await write('grows.csv', QUIET_CSV + loadRows(600, 601, 10));
      return (await stateOf(document))?.status === 'stale';
    });
  });

  it('says where an invalid scenario is wrong', async () => {
    const document = await open('invalid.drift.yaml', JUMP.replace('sd: 1 }', 'sd: -1 }'));
    assert.equal(await run(), undefined);
    const state = await stateOf(document);
    assert.ok(state?.status === 'failed');
    assert.deepEqual(state.failures[0].place, { file: document.uri.fsPath, line: 6, column: 45 });
  });

  it('checks text during a long run, which can be cancelled and leaves the workers free', async () => {
    const document = await open('endless.drift.yaml', ENDLESS);
    const running = run();
    await eventually(async () => 'progress' in ((await stateOf(document)) ?? {}));
    await replace(document, 'type: cusum', 'type: cusm');
    await eventually(() => errorsIn(document)[0]);

    await vscode.commands.executeCommand('driftlab.cancel');
    assert.equal(await running, undefined);
    assert.equal((await stateOf(document))?.status, 'cancelled');
    assert.equal((await run(await write('after.drift.yaml', JUMP))).variants[0].detectors.slow.delay.mean, 2);
  });

  it('lets a new run take over from the one under way', async () => {
    const document = await open('again.drift.yaml', ENDLESS);
    const first = run();
    await eventually(async () => 'progress' in ((await stateOf(document)) ?? {}));
    await replace(document, ENDLESS, JUMP);
    assert.equal((await run(document.uri)).variants[0].steps, 400);
    assert.equal(await first, undefined);
    assert.equal((await stateOf(document))?.status, 'done');
  });

  it('reruns on save only when asked to', async () => {
    const document = await open('save.drift.yaml', JUMP);
    await replace(document, 'steps: 400', 'steps: 401');
    await document.save();
    assert.equal(await stateOf(document), undefined);

    const settings = vscode.workspace.getConfiguration('driftlab');
    await settings.update('runOnSave', true);
    try {
      await replace(document, 'steps: 401', 'steps: 402');
      await document.save();
      await becomes(document, 'done');
      assert.equal((await services()).runs.find(document.uri)?.run?.result.variants[0].steps, 402);
    } finally {
      await settings.update('runOnSave', undefined);
    }
  });
});
