// Runs inside the extension host, and leaves its timings in the workspace for bench/editor.ts.
import { readFile } from 'node:fs/promises';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import * as vscode from 'vscode';
import { open, replace, services, write } from '../../test/editor/workspace';
import { ENDLESS, JUMP, loadRows } from '../../test/support/editor-samples';
import { eventually } from '../../test/support/eventually';

const EDITS = 21;
const { executeCommand } = vscode.commands;

async function timed(work: () => Thenable<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time from the host hearing of an edit to its publishing the underlines. */
async function diagnosticsMs(document: vscode.TextDocument): Promise<number> {
  const times: number[] = [];
  for (let edit = 0; edit < EDITS; edit++) {
    let start = 0;
    const edited = vscode.workspace.onDidChangeTextDocument(() => (start ||= performance.now()));
    const expected = edit % 2 === 0;
    const underlined = (): boolean =>
      vscode.languages.getDiagnostics(document.uri).some(({ message }) => message.includes('stps'));
    const editing = expected ? replace(document, '\nsteps:', '\nstps:') : replace(document, '\nstps:', '\nsteps:');
    while (underlined() !== expected) await new Promise((resolve) => setTimeout(resolve, 1));
    times.push(performance.now() - start);
    edited.dispose();
    await editing;
  }
  await replace(document, '\nstps:', '\nsteps:');
  return times.sort((a, b) => a - b)[EDITS >> 1];
}

export async function run(): Promise<void> {
  const activation = await timed(services);
  const { context, lab, runs } = await services();
  const text = await readFile(context.asAbsolutePath('examples/preference-drift.drift.yaml'), 'utf8');
  const example = await open('example.drift.yaml', text);
  const log = await write('log.csv', `time,load\n${loadRows(0, 200_000, 10)}`);
  const [small, endless] = await Promise.all([write('small.drift.yaml', JUMP), write('endless.drift.yaml', ENDLESS)]);
  const diagnostics = await diagnosticsMs(example);

  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  await executeCommand('driftlab.run', example.uri);
  await executeCommand('driftlab.scan', log);
  void executeCommand('driftlab.run', endless);
  await eventually(() => 'progress' in (runs.find(endless)?.state ?? {}));
  const diagnosticsInRun = await diagnosticsMs(example);
  // The panel says "cancelled" at once. The thread that owns the workers answers only once it has told them to end.
  const cancel = await timed(() => executeCommand('driftlab.cancel').then(() => lab.call('warm', undefined)));
  const nextRun = await timed(() => runs.run(small));
  stalls.disable();

  const stall = stalls.max / 1e6;
  await write('timings.json', JSON.stringify({ activation, diagnostics, diagnosticsInRun, cancel, nextRun, stall }));
}
