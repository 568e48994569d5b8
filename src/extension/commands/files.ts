import * as vscode from 'vscode';
import { stemOf } from '../documents';

/** `stem` + `suffix` in the folder or, where that is taken, `stem-2` + `suffix` and so on. */
export async function freeUri(folder: vscode.Uri, stem: string, suffix: string): Promise<vscode.Uri> {
  const taken = new Set((await vscode.workspace.fs.readDirectory(folder)).map(([name]) => name.toLowerCase()));
  for (let copy = 1; ; copy++) {
    const name = `${stem}${copy > 1 ? `-${copy}` : ''}${suffix}`;
    if (!taken.has(name.toLowerCase())) return vscode.Uri.joinPath(folder, name);
  }
}

/** Writes a scenario beside the data that it is about, over no other file, and opens it. */
export async function createScenarioBeside(data: vscode.Uri, text: string): Promise<vscode.Uri> {
  const uri = await freeUri(vscode.Uri.joinPath(data, '..'), stemOf(data), '.drift.yaml');
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  await showScenario(uri);
  return uri;
}

/** Shows a text where it is already open, or else in the first column, so that it never covers its results. */
export function showScenario(uri: vscode.Uri, selection?: vscode.Range): Thenable<vscode.TextEditor> {
  const holds = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && input.uri.toString() === uri.toString();
  const viewColumn = vscode.window.tabGroups.all.find(({ tabs }) => tabs.some(holds))?.viewColumn;
  return vscode.window.showTextDocument(uri, {
    viewColumn: viewColumn ?? vscode.ViewColumn.One,
    selection,
    preview: false,
  });
}
