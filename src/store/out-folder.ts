import { readdir } from 'node:fs/promises';
import { join, relative, resolve, sep } from 'node:path';
import type { Run } from '../runner/run';
import { reportState, reportText } from './report';
import { outcomesSheet, summarySheet } from './result-sheets';
import { RUN_EXTENSION } from './run-file';
import { RunStore } from './run-store';
import { sheetText } from './sheet';
import { ExportRefused } from './steps-sheet';
import { cannotWrite, type Content } from './whole-files';

const FILES: Record<string, (run: Run, assetsFolder: string) => Content> = {
  'result.json': ({ result }) => [`${JSON.stringify(result, null, 2)}\n`],
  'summary.csv': (run) => sheetText(summarySheet(run), 'csv'),
  'outcomes.csv': (run) => sheetText(outcomesSheet(run), 'csv'),
  'report.html': (run, assetsFolder) => reportText(run.result.name, reportState(run), assetsFolder),
};

/** Files of these names are only ours to replace where we have saved a run before. */
export async function checkOutFolder(folder: string): Promise<void> {
  const names = await readdir(folder).catch((thrown: NodeJS.ErrnoException): string[] => {
    if (thrown.code === 'ENOENT') return [];
    throw new ExportRefused((cannotWrite(folder, thrown) as Error).message);
  });
  const inTheWay = names.find((name) => Object.hasOwn(FILES, name.toLowerCase()));
  if (inTheWay !== undefined && !names.some((name) => name.endsWith(RUN_EXTENSION))) {
    throw new ExportRefused(
      `${join(folder, inTheWay)} is not from a saved run, and would be replaced. Move it, or choose another folder.`,
    );
  }
}

/**
 * Adds the run to those in the folder, and makes it the one that the other files describe.
 * Its scenario's path is kept relative to the folder, so that the two can be moved together.
 */
export async function writeOutFolder(
  run: Run,
  folder: string,
  assetsFolder: string,
  signal?: AbortSignal,
): Promise<void> {
  await checkOutFolder(folder);
  const file = relative(resolve(folder), resolve(run.file)).replaceAll(sep, '/');
  const beside = Object.entries(FILES).map(([name, content]) => [name, content(run, assetsFolder)] as const);
  await new RunStore(folder).save({ ...run, file }, signal, Object.fromEntries(beside));
}
