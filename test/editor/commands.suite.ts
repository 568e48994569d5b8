import assert from 'node:assert/strict';
import { appendFile, readdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { inputOf } from '../../src/extension/documents';
import type { RunResult } from '../../src/results/result';
import { impressionLog, JUMP, loadRows, ON_DATA, QUIET_CSV, STEP_CSV } from '../support/editor-samples';
import { eventually } from '../support/eventually';
import { closeAll, open, replace, services, write } from './workspace';

const { executeCommand } = vscode.commands;

describe('commands', () => {
  afterEach(closeAll);

  it('are all registered', async () => {
    const { context } = await services();
    const registered = await vscode.commands.getCommands();
    const declared: { command: string }[] = context.extension.packageJSON.contributes.commands;
    assert.deepEqual(
      declared.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });

  it('New Scenario copies each example with all that it needs', async () => {
    const { context, analysis } = await services();
    const names = await readdir(context.asAbsolutePath('examples'), { recursive: true });
    const examples = names.filter((name) => name.endsWith('.drift.yaml')).map((name) => name.replaceAll('\\', '/'));
    assert.notEqual(examples.length, 0);
    for (const name of examples) {
      const uri = await executeCommand<vscode.Uri>('driftlab.newScenario', name);
      const { diagnostics } = await analysis.call('diagnose', inputOf(await vscode.workspace.openTextDocument(uri)));
      assert.deepEqual(
        diagnostics.filter(({ severity }) => severity === 'error'),
        [],
        name,
      );
    }
  });

  it('New Scenario brings the other steps of a guided path', async () => {
    const { fsPath } = await executeCommand<vscode.Uri>('driftlab.newScenario', 'on-call/2-drill.drift.yaml');
    const original = (await services()).context.asAbsolutePath('examples/on-call');
    assert.deepEqual(await readdir(dirname(fsPath)), await readdir(original));
  });

  it('New Scenario writes over no file', async () => {
    const mine = await open('preference-drift.drift.yaml', JUMP);
    const copy = await executeCommand<vscode.Uri>('driftlab.newScenario', 'preference-drift.drift.yaml');
    assert.match(copy.path, /preference-drift-\d\.drift\.yaml$/);
    assert.equal(String(await vscode.workspace.fs.readFile(mine.uri)), JUMP);
  });

  it('Scan File for Drift dates the change in a file', async () => {
    const result = await executeCommand<RunResult>('driftlab.scan', await write('step.csv', STEP_CSV));
    const changes = result.variants[0].events.map((event) => event.kind === 'alarm' && event.changeStep);
    assert.deepEqual(changes, [600]);
  });

  it('Create Scenario from Data writes the rates of a log beside it, and the scenario runs', async () => {
    const uri = await executeCommand<vscode.Uri>('driftlab.fit', await write('log.csv', impressionLog('purchased')));
    assert.match(uri.path, /\/log\.drift\.yaml$/);
    const document = vscode.window.activeTextEditor!.document;
    assert.match(
      document.getText(),
      /^ {4}A: \{ cvr: 0\.1\d* \} # 200 in 2000\n {4}B: \{ cvr: 0\.(5|49\d) \} # 1000 in 2000$/m,
    );
    await replace(document, 'replicates: 100', 'replicates: 2');
    assert.deepEqual(Object.keys((await executeCommand<RunResult>('driftlab.run')).variants[0].armShare), ['A', 'B']);
  });

  it('Scenarios are of a language of their own, which the YAML extension of Red Hat leaves alone', async () => {
    for (const name of ['own.drift.yaml', 'own.drift.yml'])
      assert.equal((await open(name, JUMP)).languageId, 'driftlab');
    assert.equal((await open('other.yaml', JUMP)).languageId, 'yaml');
  });

  it('Calibrate writes a threshold and keeps the comments', async () => {
    const budgeted = JUMP.replace('threshold: 15', 'falseAlarmEvery: 465').replace(/\n$/, ' # pages Kim\n');
    const document = await open('calibrate.drift.yaml', `# Keep me.\n${budgeted}`);
    await executeCommand('driftlab.calibrate');
    // A two-sided CUSUM with k = 0.5 has a run length of 465 at h = 5 (Lucas and Crosier, 1982); ±0.3 is ±35% of it.
    assert.ok(Math.abs(Number(/threshold: ([\d.]+)/.exec(document.getText())?.[1]) - 5) < 0.3, document.getText());
    assert.match(document.getText(), /^# Keep me\.\n[^]* # pages Kim\n$/);
  });

  it('Watch follows a growing file without its panel, and restarts on new text', async () => {
    const data = await write('live.csv', QUIET_CSV);
    const document = await open('live.drift.yaml', ON_DATA.replace('load.csv', 'live.csv'));
    await executeCommand('driftlab.watch');
    const live = (await services()).watches.of(document.uri);
    await eventually(() => live.view?.trace?.to === 600);
    await vscode.window.tabGroups.close(await eventually(() => vscode.window.tabGroups.all[1]?.activeTab));

    await appendFile(data.fsPath, loadRows(600, 603, 20));
    assert.equal((await eventually(() => live.view?.openAlarms[0])).direction, 'up');

    await replace(document, 'busy:', 'renamed:');
    await executeCommand('driftlab.watch', document.uri);
    await eventually(() => live.view?.trace?.series.some(({ name }) => name === 'renamed'));
    await executeCommand('driftlab.stopWatching');
    assert.equal(live.view?.status, 'ended');
  });
});
