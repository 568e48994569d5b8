import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { JUMP, ON_DATA, QUIET_CSV } from '../support/editor-samples';
import { eventually } from '../support/eventually';
import { closeAll, errorsIn, open, replace, write } from './workspace';

describe('diagnostics', () => {
  afterEach(closeAll);

  it('underline the exact word while it is typed, and go when it is mended', async () => {
    const document = await open('typing.drift.yaml', JUMP);
    await replace(document, 'metric: latency', 'metric: latncy');
    const error = await eventually(() => errorsIn(document)[0]);
    assert.equal(document.getText(error.range), 'latncy');
    assert.match(error.message, /"latency"/);

    await replace(document, 'latncy', 'latency');
    await eventually(() => errorsIn(document).length === 0);
  });

  it('notice when a missing data file appears', async () => {
    const document = await open('late.drift.yaml', ON_DATA.replace('load.csv', '"late[1].csv"'));
    const error = await eventually(() => errorsIn(document)[0]);
    assert.match(document.getText(error.range), /late\[1\]\.csv/);

    // Nothing tells when the editor's watcher has started, so the file is written until it is seen.
    await eventually(async () => (await write('late[1].csv', QUIET_CSV)) && errorsIn(document).length === 0);
  });

  it('cover untitled scenarios and leave other YAML alone', async () => {
    const other = await open('config.yaml', 'data:\n  colour: red\n');
    const untitled = await vscode.workspace.openTextDocument({ language: 'yaml', content: `${JUMP}colour: red\n` });
    await vscode.window.showTextDocument(untitled);
    const error = await eventually(() => errorsIn(untitled)[0]);
    assert.equal(untitled.getText(error.range), 'colour');
    assert.deepEqual(errorsIn(other), []);
  });

  it('mark a failed expectation after a run, until the next edit', async () => {
    const document = await open('expect.drift.yaml', `${JUMP}expect:\n  detectors.slow.delay: { max: 1 }\n`);
    await vscode.commands.executeCommand('driftlab.run');
    const error = await eventually(() => errorsIn(document)[0]);
    assert.equal(error.range.start.line, 12);

    await replace(document, 'max: 1', 'max: 3');
    await eventually(() => errorsIn(document).length === 0);
  });
});
