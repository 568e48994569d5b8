import type { Path, Problem } from '../core/problem';
import { asWritten, BASE, type Cell } from './grid';
import { NO_EFFECT } from './idle-parts';
import type { Override } from './overrides';
import { startsWith } from './tree';

interface Entry {
  /** With its path in the first cell that has it. */
  found: Problem;
  cells: Set<Cell>;
  /** The cells that were checked for it. */
  among: readonly Cell[];
}

/** Collects the cells' problems, each once, at the place where it can be mended. */
export class Report {
  private readonly entries = new Map<string, Entry>();

  get size(): number {
    return this.entries.size;
  }

  add(cell: Cell, problems: readonly Problem[], among: readonly Cell[]): void {
    for (const found of problems) {
      const key = identityOf(asWritten(found, cell.overrides));
      if (!this.entries.has(key)) this.entries.set(key, { found, cells: new Set(), among });
      this.entries.get(key)!.cells.add(cell);
    }
  }

  /** A part that is idle in only some cells is a control, such as a variant with no drift. */
  problems(): Problem[] {
    return [...this.entries.values()]
      .filter(({ found, cells, among }) => found.code !== NO_EFFECT || cells.size === among.length)
      .map(placed);
  }
}

export function identityOf({ code, path, message }: Problem): string {
  return JSON.stringify([code, path, code === 'missing-key' ? message : '']);
}

function placed({ found, cells, among }: Entry): Problem {
  const [{ name, label, overrides }] = cells;
  const { inOverride, ...problem } = asWritten(found, overrides);
  const siblings = among.filter((cell) => cell.name === name);
  const throughout = siblings.every((cell) => cells.has(cell));
  if (inOverride || (name === BASE && throughout)) return problem;

  // The line itself is sound, and a variant or a swept value has broken it.
  const holds = (cell: Cell, { value }: Override): boolean =>
    cell.overrides.some((other) => startsWith(other.value, value));
  const swept = throughout
    ? undefined
    : overrides.find(
        (each) => each.key[0] === 'sweep' && siblings.every((cell) => !holds(cell, each) || cells.has(cell)),
      );
  const part = found.path.slice(0, -1);
  const beside = overrides.findLast(
    ({ key, target }) => key[0] === 'variants' && part.length > 0 && startsWith(target, part),
  );
  const path = swept?.value ?? beside?.key ?? (name === BASE ? ['sweep'] : ['variants', name]);
  const place = found.path.length > 0 ? `, at ${found.path.join('.')}` : '';
  const message = changedType(found, part, swept ?? beside) ?? found.message;
  return {
    ...problem,
    path,
    onKey: swept === undefined,
    fix: undefined,
    message: `${throughout ? `In variant "${name}"` : `With ${label}`}${place}: ${message}`,
  };
}

/** An override of a component's type alone leaves the old type's keys behind. */
function changedType({ code, path }: Problem, part: Path, cause: Override | undefined): string | undefined {
  if (code !== 'unknown-key' || cause?.target.join() !== [...part, 'type'].join()) return undefined;
  return `The new type takes no "${path.at(-1)}". Override the whole of "${part.join('.')}", not just its type.`;
}
