import * as vscode from 'vscode';
import { registerCommands } from './commands';
import { runOnSave, warmUp } from './commands/run';
import { CredentialStore } from './credentials';
import { Diagnostics } from './diagnostics';
import { registerLanguage } from './language';
import { reportFailure } from './notify';
import { handleMessage } from './panel/messages';
import { Panels } from './panel/panels';
import { restoreSubject } from './panel/restore';
import { registerScenarioTexts } from './panel/reveal';
import { RunService } from './run-service';
import { registerRunsView } from './runs-view';
import { SavedRuns } from './saved-runs';
import type { Services } from './services';
import type { Backend } from './subjects/subject';
import type { LabSettings } from './threads/open-lab';
import { Thread } from './threads/thread';
import { WatchService } from './watch-service';

let active: Services | undefined;

/** Only wires things up. Each thread starts, and loads its code, when it is first needed. */
export function activate(context: vscode.ExtensionContext): Services {
  const settings: LabSettings = {
    storage: (context.storageUri ?? context.globalStorageUri).fsPath,
    workers: vscode.workspace.getConfiguration('driftlab').get<number>('workers') || undefined,
  };
  const backend: Backend = {
    settings,
    analysis: new Thread('analysis'),
    lab: new Thread('lab', settings),
    credentials: new CredentialStore(context),
  };
  const diagnostics = new Diagnostics(backend.analysis);
  const saved = new SavedRuns(backend.lab);
  const runs = new RunService(backend, diagnostics, saved);
  const watches = new WatchService(backend, context.workspaceState);
  const panels = new Panels(context.extensionUri, {
    restore: (key) => restoreSubject(services, key),
    handle: (message, subject, reply) => void handleMessage(services, message, subject, reply).catch(reportFailure),
  });
  const services: Services = { ...backend, context, diagnostics, runs, saved, watches, panels };

  context.subscriptions.push(diagnostics, runs, saved, panels, ...registerCommands(services));
  context.subscriptions.push(runOnSave(services), warmUp(services), registerScenarioTexts(), registerRunsView(saved));
  context.subscriptions.push(...registerLanguage(services));
  return (active = services);
}

export async function deactivate(): Promise<void> {
  if (!active) return;
  const { analysis, lab, watches } = active;
  await Promise.all([watches.close(), analysis.dispose(), lab.dispose()]);
}
