import * as vscode from 'vscode';
import { nameOf } from '../documents';
import type { Services } from '../services';
import { scenarioTarget } from './targets';

/** A watch that is already following this very text is shown, not restarted. */
export async function watch(services: Services, target?: unknown): Promise<void> {
  const uri = await scenarioTarget(services, target);
  if (!uri) return;
  const document = await vscode.workspace.openTextDocument(uri);
  const live = services.watches.of(uri);
  if (!live.active || live.input?.text !== document.getText()) live.start();
  services.panels.show(live);
}

export function showWatch({ watches, panels }: Services, uri: vscode.Uri): void {
  panels.show(watches.of(uri));
}

export async function stopWatching({ watches }: Services): Promise<void> {
  const items = watches.active.map((live) => ({ label: nameOf(live.uri), live }));
  const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, { placeHolder: 'Stop which?' }) : items[0];
  await chosen?.live.stop();
}
