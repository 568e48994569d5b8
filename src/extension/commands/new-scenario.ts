import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { stemOf } from '../documents';
import type { Services } from '../services';
import { freeUri, showScenario } from './files';

const MAIN_EXAMPLE = 'preference-drift.drift.yaml';
const EXERCISES = 'chapter';

interface Example extends vscode.QuickPickItem {
  file: string;
  text: string;
  /** Its folder under examples/, if any. Those that need files are copied together with the rest of their folder. */
  series: string;
}

/** Copies an example into the workspace and opens it. `name` is its path under examples/; without it the user picks. */
export async function newScenario({ context, analysis }: Services, name?: unknown): Promise<vscode.Uri | undefined> {
  const examples = await examplesIn(context.asAbsolutePath('examples'));
  const example = examples.find(({ description }) => description === name) ?? (await pickExample(examples));
  const folder = example && (await destination());
  if (!example || !folder) return undefined;

  const { file, series } = example;
  const namedBy = ({ file, text }: Example): Promise<string[]> =>
    analysis.call('namedFiles', { text, file, access: { folder: dirname(file) } });
  const stem = stemOf(vscode.Uri.file(file));
  if ((await namedBy(example)).length === 0) {
    const uri = await freeUri(folder, stem, '.drift.yaml');
    await vscode.workspace.fs.writeFile(uri, Buffer.from(example.text));
    return (await showScenario(uri)).document.uri;
  }

  // In a folder of their own the files keep their relative paths, and clash with none of the user's.
  const scenarios = series ? examples.filter((other) => other.series === series) : [example];
  const needed = (await Promise.all(scenarios.map(namedBy))).flat();
  const files = [...new Set([...scenarios.map(({ file }) => file), ...needed])];
  const [own, root] = [await freeUri(folder, series || stem, ''), commonFolder(files)];
  const copyOf = (path: string): vscode.Uri => vscode.Uri.joinPath(own, ...relative(root, path).split(sep));
  for (const path of files) await vscode.workspace.fs.writeFile(copyOf(path), await readFile(path));
  return (await showScenario(copyOf(file))).document.uri;
}

function pickExample(examples: Example[]): Thenable<Example | undefined> {
  const items = examples.flatMap((example, index) =>
    index > 0 && example.series !== examples[index - 1].series
      ? [{ ...example, label: example.series, kind: vscode.QuickPickItemKind.Separator }, example]
      : [example],
  );
  const options = { placeHolder: 'Start from which example?', matchOnDescription: true, matchOnDetail: true };
  return vscode.window.showQuickPick(items, options);
}

/** The main example first, then the others at the top, then those in folders, with the long list of exercises last. */
async function examplesIn(folder: string): Promise<Example[]> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.drift.yaml'));
  const seriesOf = (name: string): string => (name.includes(sep) ? name.split(sep)[0] : '');
  const rank = (name: string): number =>
    name === MAIN_EXAMPLE ? 0 : seriesOf(name) === '' ? 1 : seriesOf(name) === EXERCISES ? 3 : 2;
  names.sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
  return Promise.all(
    names.map(async (name) => {
      const file = join(folder, name);
      const text = await readFile(file, 'utf8');
      const label = /^name: *(["']?)(.*)\1$/m.exec(text)?.[2] ?? name;
      const detail = /^(#.*\r?\n)+/.exec(text)?.[0].replace(/(^|\r?\n)#? */g, ' ');
      const description = name.replaceAll(sep, '/');
      return { label, description, detail: detail?.trim(), file, text, series: seriesOf(name) };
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
