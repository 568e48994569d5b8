import * as vscode from 'vscode';
import type { RunResult } from '../../results/result';
import { isScenario } from '../documents';
import { log } from '../log';
import type { Services } from '../services';
import { scenarioTarget } from './targets';

/** Long enough for the underlines to come first. */
const WARM_AFTER_MS = 1000;

/** Resolves to the result, or to nothing after a failure or a cancellation, which the panel explains. */
export async function runScenario(
  services: Services,
  target?: unknown,
  variant?: unknown,
): Promise<RunResult | undefined> {
  const { runs, panels } = services;
  const uri = await scenarioTarget(services, target);
  if (!uri) return undefined;
  // Menus pass a second argument of their own.
  const running = runs.run(uri, { variant: typeof variant === 'string' ? variant : undefined });
  panels.show(runs.experiment('run', uri));
  return (await running.catch(() => undefined))?.result;
}

export function cancelRuns({ runs }: Services): void {
  for (const experiment of runs.running) experiment.cancel();
}

/** While the user reads a scenario, loads the threads that its first run will need. */
export function warmUp({ lab }: Services): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const look = (editor?: vscode.TextEditor): void => {
    clearTimeout(timer);
    if (editor && isScenario(editor.document))
      timer = setTimeout(() => lab.call('warm', undefined).catch(log.error), WARM_AFTER_MS);
  };
  look(vscode.window.activeTextEditor);
  return vscode.Disposable.from(vscode.window.onDidChangeActiveTextEditor(look), { dispose: () => look() });
}

export function runOnSave(services: Services): vscode.Disposable {
  return vscode.workspace.onDidSaveTextDocument((document) => {
    const wanted = vscode.workspace.getConfiguration('driftlab', document).get('runOnSave');
    if (!wanted || !isScenario(document)) return;
    void runScenario(services, document.uri, services.runs.find(document.uri)?.variant);
  });
}
