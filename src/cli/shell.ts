import { InvalidArgumentError } from 'commander';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { LIMITS } from '../core/limits';
import { Lab, type LabOptions } from '../runner/lab';
import type { ScenarioInput } from '../runner/run';
import { formatDiagnostic, type Diagnostic } from '../scenario/diagnostic';
import { credentialsFromEnvironment } from '../sources/credentials';
import type { Access } from '../sources/source';
import { printable } from './table';

export const EXIT = { failed: 1, invalid: 2, interrupted: 130 } as const;

/** A mistake on the command line, or a file that cannot be read. */
export class UsageError extends Error {}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999.');
  return Number(text);
}

export function accessFor(file: string): Access {
  return { folder: dirname(resolve(file)), credentials: credentialsFromEnvironment(process.env) };
}

function statOf(path: string): ReturnType<typeof statSync> & object {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) throw new UsageError(`${path}:1:1: error: There is no such file. Check the path.`);
  return stats;
}

export function readScenario(file: string): ScenarioInput {
  const stats = statOf(file);
  if (stats.isDirectory()) throw new UsageError(`${file}:1:1: error: This is a folder. Name a scenario file in it.`);
  if (stats.size > 4 * LIMITS.textLength) {
    throw new UsageError(
      `${file}:1:1: error: A scenario may have ${LIMITS.textLength} characters at most. Is this a data file? Use "scan" for one.`,
    );
  }
  return { text: new TextDecoder().decode(readFileSync(file)), file, access: accessFor(file) };
}

/** The files named, and the scenarios in and under the folders named. */
export function scenarioFiles(paths: readonly string[]): string[] {
  const under = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true })
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        if (entry.isDirectory()) return /^(\.|node_modules$)/.test(entry.name) ? [] : under(join(folder, entry.name));
        return /\.drift\.ya?ml$/.test(entry.name) ? [join(folder, entry.name)] : [];
      });
  return paths.flatMap((path) => {
    const files = statOf(path).isDirectory() ? under(path) : [path];
    if (files.length === 0) throw new UsageError(`${path}: error: There is no *.drift.yaml file in this folder.`);
    return files;
  });
}

export function printDiagnostics(file: string, diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(printable(formatDiagnostic(file, diagnostic)));
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

export function exitWith(status: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), status);
}

export function cacheFolder(): string {
  return (
    process.env.DRIFTLAB_CACHE ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'driftlab', 'calibrations')
  );
}

export const WORKER_FILE = join(__dirname, 'worker.js');

/** Ctrl-C aborts `signal`. However `work` ends, its threads and temporary files go. */
export async function withLab(
  options: Pick<LabOptions, 'workers' | 'executor'>,
  work: (lab: Lab, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const lab = new Lab({
    workerFile: WORKER_FILE,
    cacheFolder: cacheFolder(),
    workers: options.workers,
    executor: options.executor,
  });
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    await work(lab, interruption.signal);
  } catch (thrown) {
    if (!interruption.signal.aborted) throw thrown;
    console.error('Cancelled.');
    exitWith(EXIT.interrupted);
  } finally {
    await lab.dispose();
  }
}
