import { Argument, InvalidArgumentError, type Command } from 'commander';
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { unknownName } from '../../core/problem';
import type { ExportKind } from '../../protocol';
import type { Lab } from '../../runner/lab';
import type { Run } from '../../runner/run';
import { ScenarioDocument } from '../../scenario/document';
import { exportText, formatOf } from '../../store/export';
import { RUN_EXTENSION } from '../../store/run-file';
import { stepsText } from '../../store/steps-sheet';
import { writeWhole } from '../../store/whole-files';
import { runWithProgress, unlessInvalid } from '../run-input';
import { ASSETS_FOLDER, asUsageError, isFolder, openSaved } from '../saved-runs';
import { accessFor, positiveInteger, readScenario, UsageError, withLab } from '../shell';

interface Options {
  out?: string;
  json?: boolean;
  variant?: string;
  replicate: number;
  workers?: number;
}

const KINDS: ExportKind[] = ['summary', 'outcomes', 'steps', 'report'];

export function addExport(program: Command): void {
  program
    .command('export')
    .description('write summaries, each replicate’s outcomes or raw steps as CSV or JSON, or an HTML report')
    .addArgument(new Argument('<what>').choices(KINDS))
    .argument('<from>', 'a scenario, a saved run, or a folder for its newest saved run')
    .option('--out <file>', 'where to write it (default: standard output)')
    .option('--json', 'write JSON rather than CSV; a file named *.json implies it')
    .option('--variant <name>', 'this variant alone, by name or by its label in a sweep')
    .option('--replicate <n>', 'for steps: which replicate, from 0', replicateIndex, 0)
    .option('--workers <n>', 'threads to use (default: one for each core)', positiveInteger)
    .action(exportFrom);
}

function replicateIndex(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number, from 0.');
  return Number(text);
}

async function exportFrom(what: ExportKind, from: string, options: Options): Promise<void> {
  const { out, variant, replicate, workers } = options;
  const format = options.json ? 'json' : formatOf(out);
  const saved = isFolder(from) || from.endsWith(RUN_EXTENSION) ? await openSaved(from) : undefined;
  const input = saved ? { text: saved.text, file: saved.file, access: accessFor(saved.file) } : readScenario(from);
  const data = new ScenarioDocument(input.text).value?.data as { path?: unknown } | undefined;
  if (out !== undefined) spare(out, [from, input.file, resolve(input.access.folder, String(data?.path))]);

  const textOf = async (lab: Lab, signal: AbortSignal): Promise<AsyncIterable<string>> => {
    // The steps of one replicate need no run of the others.
    if (what === 'steps' && !saved) return stepsText(lab, { input, label: variant, replicate, format, signal });
    const run = saved ?? (await runWithProgress(lab, input, { signal, charts: what === 'report' }));
    const request = { what, run: variant === undefined ? run : only(run, variant), input, variant: 0, replicate };
    return exportText(request, format, { lab, assetsFolder: ASSETS_FOLDER, signal });
  };
  await withLab({ workers }, (lab, signal) =>
    unlessInvalid(input.file, async () => {
      const text = await textOf(lab, signal);
      await (out === undefined ? print(text, signal) : writeWhole([[out, text]], signal));
    }).catch(asUsageError),
  );
}

function spare(out: string, inputs: readonly string[]): void {
  if (existsSync(out) && inputs.some((input) => existsSync(input) && realpathSync(input) === realpathSync(out))) {
    throw new UsageError(`driftlab: ${out} is what this export is made from. Choose another name for --out.`);
  }
}

function only(run: Run, wanted: string): Run {
  const { variants } = run.result;
  const labelled = variants.some(({ label }) => label === wanted);
  const kept = (_: unknown, index: number): boolean => variants[index][labelled ? 'label' : 'name'] === wanted;
  if (!variants.some(kept)) {
    const names = [...new Set(variants.flatMap(({ name, label }) => [name, label]))];
    throw new UsageError(`driftlab: ${unknownName('variant', wanted, names, []).message}`);
  }
  return {
    ...run,
    result: { ...run.result, variants: variants.filter(kept) },
    curves: run.curves.filter(kept),
    traces: run.traces.filter(kept).map((trace, variant) => trace && { ...trace, variant }),
    outcomes: run.outcomes.filter(kept),
    fileDigests: run.fileDigests.filter(kept),
    resolved: run.resolved.filter(kept),
  };
}

async function print(text: AsyncIterable<string>, signal: AbortSignal): Promise<void> {
  await pipeline(text, process.stdout, { signal, end: false }).catch((thrown: NodeJS.ErrnoException) => {
    if (thrown.code !== 'EPIPE') throw thrown;
  });
}
