import * as z from 'zod';
import { LIMITS } from '../core/limits';
import { error, warning, type Path, type Problem } from '../core/problem';
import { copyState } from '../core/state';
import { parseWith } from './issues';
import { applyOverride, misspeltRemoval, resolveDotted, type Override } from './overrides';
import { gridParams } from './schema';
import { sizeOf, startsWith, valueAt, type Tree } from './tree';

export const BASE = 'base';

/** One variant at one point of the sweep, not yet checked. */
export interface Cell {
  name: string;
  sweep: Record<string, unknown>;
  label: string;
  /** The scenario with its overrides applied. */
  raw: Tree;
  overrides: Override[];
}

const gridSchema = z.object(gridParams);

/** The file as written, then each variant, each crossed with the sweep. */
export function expandGrid(written: Tree): { cells: Cell[]; problems: Problem[] } {
  // A section that is left empty, as when its lines are commented out, is the same as none.
  const filled = Object.fromEntries(Object.entries(written).filter(([, value]) => value !== null));
  const { variants: writtenVariants, sweep: writtenSweep, ...raw } = filled;
  const { value: grid, problems: found } = parseWith(gridSchema, { variants: writtenVariants, sweep: writtenSweep });
  const problems: Problem[] = [...found];
  const variants = Object.entries(grid?.variants ?? {});
  const axes = Object.entries(grid?.sweep ?? {});
  const size = axes.reduce((product, [, values]) => product * values.length, 1 + variants.length);
  const largest = (trees: unknown[]): number => trees.reduce<number>((most, tree) => Math.max(most, sizeOf(tree)), 0);
  const values = axes.reduce(
    (sum, [, swept]) => sum + largest(swept),
    sizeOf(raw) + largest(variants.map(([, changes]) => changes)),
  );
  const most = Math.max(1, Math.min(LIMITS.variants, Math.floor(LIMITS.gridValues / values)));
  if (size > most) {
    const limit = most < LIMITS.variants ? `for a scenario of ${values} values the limit` : 'the limit';
    const message = `This makes ${size} variants, and ${limit} is ${most}. Try fewer.`;
    return {
      cells: [],
      problems: [error('too-many-variants', [axes.length > 0 ? 'sweep' : 'variants'], message, { onKey: true })],
    };
  }
  if (variants.some(([name]) => name === BASE)) {
    problems.push(
      error('reserved-name', ['variants', BASE], `The file as written runs as "${BASE}". Rename this variant.`, {
        onKey: true,
      }),
    );
  }

  const override = (cell: Cell, dotted: string, value: unknown, key: Path, valuePath: Path): void => {
    const targets = resolveDotted(cell.raw, dotted, key);
    if (!Array.isArray(targets)) return void problems.push(targets);
    if (targets.length === 0 && value !== null && (key[0] === 'variants' || variants.length === 0))
      problems.push(warning('no-match', key, `"${dotted}" matches nothing. Correct or remove it.`, { onKey: true }));
    const slip =
      value === null && targets.length === 1 ? misspeltRemoval(cell.raw, targets[0], dotted, key) : undefined;
    if (slip) return void problems.push(slip);
    applyOverride(cell.raw, targets, value);
    cell.overrides.push(...targets.map((target) => ({ target, key, value: valuePath })));
  };
  const named = [[BASE, {}] as const, ...variants].map(([name, changes]) => {
    const cell: Cell = { name, sweep: {}, label: name, raw: copyState(raw), overrides: [] };
    for (const [dotted, value] of Object.entries(changes))
      override(cell, dotted, value, ['variants', name, dotted], ['variants', name, dotted]);
    return cell;
  });
  const cells = axes.reduce(
    (crossed, [dotted, values]) =>
      crossed.flatMap((parent) =>
        values.map((value, index) => {
          const cell = { ...copyState(parent), sweep: { ...parent.sweep, [dotted]: value } };
          if (!removedBy(parent, dotted)) override(cell, dotted, value, ['sweep', dotted], ['sweep', dotted, index]);
          return cell;
        }),
      ),
    named,
  );
  labelCells(
    cells,
    axes.map(([dotted]) => dotted),
    variants.length > 0,
  );
  return { cells, problems };
}

/** A variant that removes a part has nothing there to sweep. */
function removedBy({ overrides, raw }: Cell, dotted: string): boolean {
  return overrides.some(
    ({ target }) => dotted.startsWith(`${target.join('.')}.`) && valueAt(raw, target) === undefined,
  );
}

function labelCells(cells: Cell[], axes: string[], hasVariants: boolean): void {
  if (axes.length === 0) return;
  const shortName = (dotted: string): string => {
    const last = dotted.slice(dotted.lastIndexOf('.') + 1);
    return axes.filter((other) => other.endsWith(last)).length > 1 ? dotted : last;
  };
  const seen = new Map<string, number>();
  for (const cell of cells) {
    const values = axes.map(
      (dotted) => `${shortName(dotted)} ${JSON.stringify(cell.sweep[dotted]).replaceAll('"', '')}`,
    );
    const label = [...(hasVariants ? [cell.name] : []), ...values].join(', ');
    const count = (seen.get(label) ?? 0) + 1;
    seen.set(label, count);
    cell.label = count > 1 ? `${label} (${count})` : label;
  }
}

/** Moves a problem in a cell's scenario to where the user wrote its cause: an override, or else the file itself. */
export function asWritten(problem: Problem, overrides: readonly Override[]): Problem & { inOverride?: true } {
  const holder = overrides.findLast(({ target }) => startsWith(problem.path, target));
  if (holder === undefined) return problem;
  const rest = problem.path.slice(holder.target.length);
  if (rest.length > 0 || !problem.onKey) return { ...problem, path: [...holder.value, ...rest], inOverride: true };
  if (problem.fix?.kind === 'add') return { ...problem, path: holder.value, inOverride: true };
  // The key at fault is the end of a dotted path, so its repair must keep the start.
  const dotted = String(holder.key.at(-1));
  const head = dotted.slice(0, dotted.length - String(holder.target.at(-1)).length);
  const fix = problem.fix?.kind === 'replace' ? { ...problem.fix, text: head + problem.fix.text } : problem.fix;
  return { ...problem, path: holder.key, fix, inOverride: true };
}
