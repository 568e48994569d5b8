import * as vscode from 'vscode';
import type { RunResult } from '../../results/result';
import { isScenario } from '../documents';
import type { Services } from '../services';
import { scenarioTarget } from './targets';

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

export function runOnSave(services: Services): vscode.Disposable {
  return vscode.workspace.onDidSaveTextDocument((document) => {
    const wanted = vscode.workspace.getConfiguration('driftlab', document).get('runOnSave');
    if (!wanted || !isScenario(document)) return;
    void runScenario(services, document.uri, services.runs.find(document.uri)?.variant);
  });
}
