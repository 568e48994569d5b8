import * as vscode from 'vscode';
import type { Path } from '../../core/problem';
import { showScenario } from '../commands/files';
import { toRange } from '../documents';
import type { Services } from '../services';
import type { Subject } from '../subjects/subject';

const SCHEME = 'driftlab';

/** Serves scenarios that are in no file, read-only: a scan's, or a saved run's whose file is gone. */
export function registerScenarioTexts(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => uri.query,
  });
}

/** Selects the lines that a figure in the panel came from. */
export async function revealPath({ analysis }: Services, subject: Subject, variant: number, path: Path): Promise<void> {
  if (!subject.input) return;
  const document = await documentOf(subject, subject.input.text);
  const label = subject.labelOf(variant);
  const range = await analysis.call('locate', { text: document.getText(), path, label });
  await showScenario(document.uri, toRange(range));
}

export async function revealFailure({ state, uri }: Subject, index: number): Promise<void> {
  const place = state.status === 'failed' ? state.failures[index]?.place : undefined;
  if (!place) return;
  const at = new vscode.Position(place.line - 1, place.column - 1);
  await showScenario(place.file === uri?.fsPath ? uri : vscode.Uri.file(place.file), new vscode.Range(at, at));
}

async function documentOf({ uri, scanned }: Subject, text: string): Promise<vscode.TextDocument> {
  const asRun = (): Thenable<vscode.TextDocument> =>
    vscode.workspace.openTextDocument(vscode.Uri.from({ scheme: SCHEME, path: '/as-run.yaml', query: text }));
  if (!uri || scanned) return asRun();
  // Opening an untitled document that was closed would make an empty one.
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  return open ?? (uri.scheme === 'untitled' ? asRun() : vscode.workspace.openTextDocument(uri).then(undefined, asRun));
}
