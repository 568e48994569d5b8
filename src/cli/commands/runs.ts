import type { Command } from 'commander';
import { structuredPatch } from 'diff';
import { formatEstimate, formatTime } from '../../results/format';
import { resultInfo } from '../../results/paths';
import type { VariantResult } from '../../results/result';
import { resultChanges } from '../../results/changes';
import { compareState, reportText } from '../../store/report';
import type { SavedRun } from '../../store/run-file';
import { RunStore } from '../../store/run-store';
import { writeWhole } from '../../store/whole-files';
import { ASSETS_FOLDER, isFolder, openSaved, runsIn } from '../saved-runs';
import { printJson, UsageError } from '../shell';
import { printable, table } from '../table';

export function addRuns(program: Command): void {
  program
    .command('runs')
    .description('list the runs saved in a folder, newest first')
    .argument('<folder>', 'as given to "run --out"')
    .option('--json', 'print the list as JSON')
    .action(list);
  program
    .command('compare')
    .description('show what changed between two saved runs, in the file and in the result')
    .argument('<before>', 'a saved run, or a folder for its newest; alone, a folder for its last two')
    .argument('[after]')
    .option('--json', 'print the changes as JSON')
    .option('--report <file>', 'also write them as an HTML report')
    .action(compare);
}

function when(savedAt: string): string {
  return `${formatTime(savedAt).slice(0, 19)} UTC`;
}

async function list(folder: string, { json }: { json?: boolean }): Promise<void> {
  if (!isFolder(folder)) throw new UsageError(`driftlab: ${folder} is not a folder. Name one given to "run --out".`);
  const store = new RunStore(folder);
  const runs = (await store.list()).map((run) => ({ path: store.pathOf(run.id), ...run }));
  if (json) return printJson(runs);
  const rows = runs.map(({ savedAt, path, problem, headline }) => [when(savedAt), path, problem ?? headline]);
  console.log(printable(table(rows).join('\n')) || `No run is saved in ${folder}.`);
}

async function lastTwo(path: string): Promise<string[]> {
  const runs = isFolder(path) ? await runsIn(path) : [];
  if (runs.length < 2) throw new UsageError('driftlab: Name two saved runs, or a folder that holds two that differ.');
  return [runs[1], runs[0]];
}

/** Variants pair by label. With none in common, the first of each is the nearest thing to a pair. */
function pairs(before: VariantResult[], after: VariantResult[]): [VariantResult, VariantResult][] {
  const earlier = new Map(before.map((variant) => [variant.label, variant]));
  const shared = after.filter(({ label }) => earlier.has(label));
  return shared.length > 0 ? shared.map((variant) => [earlier.get(variant.label)!, variant]) : [[before[0], after[0]]];
}

function onlyIn(run: SavedRun, other: SavedRun): string[] {
  const others = new Set(other.result.variants.map(({ label }) => label));
  return run.result.variants.map(({ label }) => label).filter((label) => !others.has(label));
}

async function compare(
  first: string,
  second: string | undefined,
  options: { json?: boolean; report?: string },
): Promise<void> {
  const [before, after] = await Promise.all(
    (second === undefined ? await lastTwo(first) : [first, second]).map(openSaved),
  );
  if (options.report !== undefined) {
    await writeWhole([[options.report, reportText(after.result.name, compareState(before, after), ASSETS_FOLDER)]]);
  }
  const lines = structuredPatch('', '', before.text, after.text, '', '', {
    context: 1,
    stripTrailingCr: true,
  }).hunks.flatMap((hunk) => [`@@ line ${hunk.newStart}`, ...hunk.lines.filter((line) => !line.startsWith('\\'))]);
  const variants = pairs(before.result.variants, after.result.variants).map(([was, is]) => ({
    was,
    is,
    changes: resultChanges(was, is).changed,
  }));
  const [added, removed] = [onlyIn(after, before), onlyIn(before, after)];
  const filesOf = (run: SavedRun, variant: VariantResult): string =>
    run.fileDigests[run.result.variants.indexOf(variant)];
  const filesDiffer = variants.some(({ was, is }) => filesOf(before, was) !== filesOf(after, is));
  if (options.json) {
    const [from, to] = [before, after].map(({ id, savedAt, version }) => ({ id, savedAt, version }));
    const results = variants.map(({ is, changes }) => ({ label: is.label, changes }));
    return printJson({ before: from, after: to, filesDiffer, lines, variants: results, added, removed });
  }
  const text = [
    ...Object.entries({ Before: before, After: after }).map(
      ([side, run]) => `${side}: ${run.result.name}, ${when(run.savedAt)}, Driftlab ${run.version}`,
    ),
    ...(filesDiffer ? ['These runs did not read the same data or modules.'] : []),
    '',
    ...(lines.length > 0 ? ['In the file:', ...lines.map((line) => `  ${line}`)] : ['The file is the same.']),
    ...variants.flatMap(({ was, is, changes }) => {
      if (changes.length === 0) return ['', `In ${is.label}, every result is the same.`];
      const rows = changes.map((change) => {
        const { label, unit } = resultInfo(change.path);
        const [from, to] = [formatEstimate(change.was, unit, was.stepMs), formatEstimate(change.is, unit, is.stepMs)];
        return [label, from, to, change.clear ? '' : 'intervals overlap'];
      });
      return ['', `In ${is.label}:`, ...table([['', 'before', 'after', ''], ...rows])];
    }),
    ...(added.length > 0 ? ['', `Only after: ${added.join('; ')}`] : []),
    ...(removed.length > 0 ? ['', `Only before: ${removed.join('; ')}`] : []),
  ];
  console.log(printable(text.join('\n')));
}
