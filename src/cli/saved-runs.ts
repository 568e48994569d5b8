import { statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Run } from '../runner/run';
import { checkOutFolder, writeOutFolder } from '../store/out-folder';
import { readRun, UnreadableRun, type SavedRun } from '../store/run-file';
import { RunStore } from '../store/run-store';
import { ExportRefused } from '../store/steps-sheet';
import { UsageError, WORKER_FILE } from './shell';
import { printable } from './table';

export const ASSETS_FOLDER = dirname(WORKER_FILE);

/** What the store refuses is a fault of the input. */
export function asUsageError(thrown: unknown): never {
  const refused = thrown instanceof UnreadableRun || thrown instanceof ExportRefused;
  throw refused ? new UsageError(`driftlab: ${printable(thrown.message)}`) : thrown;
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The paths of a folder's runs, newest first. It has at least one. */
export async function runsIn(folder: string): Promise<string[]> {
  const store = new RunStore(folder);
  const runs = await store.list();
  if (runs.length === 0) throw new UsageError(`driftlab: No run is saved in ${folder}. Save one with "run --out".`);
  return runs.map(({ id }) => store.pathOf(id));
}

/** A run's file, or a folder for its newest. */
export async function openSaved(path: string): Promise<SavedRun> {
  const file = isFolder(path) ? (await runsIn(path))[0] : path;
  const run = await readRun(file).catch(asUsageError);
  return { ...run, file: resolve(dirname(file), run.file) };
}

/** Each of several scenarios gets a folder, named by its path under the folder that holds them all. */
function foldersFor(out: string, files: readonly string[]): string[] {
  let root = dirname(resolve(files[0]));
  const outside = (file: string): boolean => relative(root, file).startsWith(`..${sep}`);
  while (files.some(outside)) root = dirname(root);
  const paths = files.map((file) => relative(root, file));
  const stems = paths.map((path) => path.replace(/(?<=[^/\\])(\.drift)?\.ya?ml$/, ''));
  return (new Set(stems).size < new Set(paths).size ? paths : stems).map((name) => join(out, name));
}

/** For `--out`. It refuses a folder before anything is run, and returns the function that saves each run. */
export async function keepRunsIn(
  out: string,
  files: readonly string[],
  several = false,
): Promise<(run: Run, signal: AbortSignal) => Promise<void>> {
  const folders = several ? foldersFor(out, files) : [out];
  for (const folder of folders) await checkOutFolder(folder).catch(asUsageError);
  return (run, signal) =>
    writeOutFolder(run, folders[several ? files.indexOf(run.file) : 0], ASSETS_FOLDER, signal).catch(asUsageError);
}
