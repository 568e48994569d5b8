import { closest, distance } from 'fastest-levenshtein';

/** Keys and list indexes from the top of a scenario, or of the part being checked. */
export type Path = readonly (string | number)[];

/** A repair that an editor can offer. */
export type Fix =
  /** Replace the underlined key or value. */
  | { kind: 'replace'; text: string }
  /** Add a key to the mapping at the problem's path. */
  | { kind: 'add'; key: string; value: unknown }
  /** Remove the key at the problem's path. */
  | { kind: 'remove' };

/** A user's mistake, or a remark on their file. The message says what is wrong and what to do. */
export interface Problem {
  code: string;
  severity: 'error' | 'warning' | 'info';
  path: Path;
  message: string;
  /** Underline the last key of `path` rather than its value. */
  onKey?: boolean;
  fix?: Fix;
  /** The place in another file (data, or a user's module) that is at fault. Counts from 1. */
  origin?: { file: string; line: number; column: number };
}

export function error(code: string, path: Path, message: string, more?: Partial<Problem>): Problem {
  return { code, severity: 'error', path, message, ...more };
}

export function warning(code: string, path: Path, message: string, more?: Partial<Problem>): Problem {
  return { code, severity: 'warning', path, message, ...more };
}

/** Moves problems found in a part of the scenario to that part's place in the whole. */
export function under(prefix: Path, problems: readonly Problem[]): Problem[] {
  return problems.map((problem) => ({ ...problem, path: [...prefix, ...problem.path] }));
}

/** Carries a problem out of code that cannot go on. Any other exception is a bug. */
export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

const NAMES_LISTED = 12;

/** The known name that `name` is most likely a slip for. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const wanted = name.normalize('NFKC').toLowerCase();
  const lower = known.map((candidate) => candidate.normalize('NFKC').toLowerCase());
  const best = closest(wanted, lower);
  // Any two short names are a slip or two apart, so something of the last word must be left.
  const word = name.length - name.lastIndexOf('.') - 1;
  const near = distance(wanted, best) <= Math.min(Math.max(1, word - 1), Math.max(2, Math.floor(name.length / 3)));
  const chosen = near
    ? best
    : lower.find((other) => other.length > 2 && (other.includes(wanted) || wanted.includes(other)));
  return chosen === undefined ? undefined : known[lower.indexOf(chosen)];
}

/** "There is no arm "T9". Did you mean "T0"? …", with the quick fix. */
export function unknownName(what: string, name: string, known: readonly string[], path: Path, onKey = false): Problem {
  const nearest = nearestName(name, known);
  const listed = known.slice(0, NAMES_LISTED).join(', ') + (known.length > NAMES_LISTED ? ', …' : '');
  const choice = known.length === 0 ? 'Remove it.' : `Use one of: ${listed}.`;
  const cure = nearest === undefined ? choice : `Did you mean "${nearest}"?`;
  return error(`unknown-${what.replaceAll(' ', '-')}`, path, `Unknown ${what} "${name}". ${cure}`, {
    onKey,
    fix: nearest === undefined ? undefined : { kind: 'replace', text: nearest },
  });
}
