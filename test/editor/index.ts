// The entry that VS Code calls inside its extension host.
import Mocha from 'mocha';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { OUTCOMES_FILE, type Outcome } from './outcomes';

export async function run(): Promise<void> {
  const mocha = new Mocha({ timeout: 120_000, reporter: Mocha.reporters.Base });
  // The suites are bundled into this file, so Mocha's globals are set up by hand.
  mocha.suite.emit('pre-require', globalThis, __filename, mocha);
  await import('./suites');

  const outcomes: Outcome[] = [];
  await new Promise((resolve) =>
    mocha
      .run(resolve)
      .on('pass', (test) => outcomes.push({ title: test.fullTitle() }))
      .on('fail', (test, error) => outcomes.push({ title: test.fullTitle(), failure: error.stack ?? String(error) })),
  );
  await writeFile(join(vscode.workspace.workspaceFolders![0].uri.fsPath, OUTCOMES_FILE), JSON.stringify(outcomes));
}
