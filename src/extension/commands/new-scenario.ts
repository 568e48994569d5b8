import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { stemOf } from '../documents';
import type { Services } from '../services';
import { freeUri, showScenario } from './files';

const MAIN_EXAMPLE = 'preference-drift.drift.yaml';

interface Example extends vscode.QuickPickItem {
  file: string;
  text: string;
}

/** Copies an example into the workspace and opens it. `name` is its path under examples/; without it the user picks. */
export async function newScenario({ context, analysis }: Services, name?: unknown): Promise<vscode.Uri | undefined> {
  const examples = await examplesIn(context.asAbsolutePath('examples'));
  const options = { placeHolder: 'Start from which example?', matchOnDescription: true, matchOnDetail: true };
  const example =
    examples.find(({ description }) => description === name) ?? (await vscode.window.showQuickPick(examples, options));
  if (!example) return undefined;
  const folder = await destination();
  if (!folder) return undefined;

  const { file, text } = example;
  const needed = await analysis.call('namedFiles', { text, file, access: { folder: dirname(file) } });
  const stem = stemOf(vscode.Uri.file(file));
  let uri = await freeUri(folder, stem, '.drift.yaml');
  if (needed.length > 0) {
    // In a folder of their own the files keep their relative paths, and clash with none of the user's.
    const own = await freeUri(folder, stem, '');
    const root = commonFolder([file, ...needed]);
    const copyOf = (path: string): vscode.Uri => vscode.Uri.joinPath(own, ...relative(root, path).split(sep));
    for (const path of needed) await vscode.workspace.fs.writeFile(copyOf(path), await readFile(path));
    uri = copyOf(file);
  }
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  await showScenario(uri);
  return uri;
}

/** The main example first, then the others at the top, then those in folders. */
async function examplesIn(folder: string): Promise<Example[]> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.drift.yaml'));
  const rank = (name: string): number => (name === MAIN_EXAMPLE ? 0 : name.split(sep).length);
  names.sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
  return Promise.all(
    names.map(async (name) => {
      const file = join(folder, name);
      const text = await readFile(file, 'utf8');
      const label = /^name: *(["']?)(.*)\1$/m.exec(text)?.[2] ?? name;
      const detail = /^(#.*\n)+/.exec(text)?.[0].replace(/(^|\n)#? */g, ' ');
      return { label, description: name.replaceAll(sep, '/'), detail: detail?.trim(), file, text };
    }),
  );
}

async function destination(): Promise<vscode.Uri | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 1) return folders[0].uri;
  if (folders.length > 1) return (await vscode.window.showWorkspaceFolderPick())?.uri;
  const title = 'Choose a folder for the scenario';
  return (await vscode.window.showOpenDialog({ title, canSelectFiles: false, canSelectFolders: true }))?.[0];
}

function commonFolder(files: string[]): string {
  let folder = dirname(files[0]);
  while (files.some((file) => relative(folder, file).startsWith(`..${sep}`))) folder = dirname(folder);
  return folder;
}
