import * as z from 'zod';
import { OPERATIONS } from '../core/drift/drift';
import { error, nearestName, unknownName, type Path, type Problem } from '../core/problem';
import { copyState } from '../core/state';
import { scenarioSchema } from './schema';
import { optionFor, schemaAt, unwrap } from './schema-walk';
import { isTree, keysOf, valueAt, type Tree } from './tree';

/** A value that a variant or a sweep put into the scenario. */
export interface Override {
  /** Where it went. */
  target: Path;
  /** Where its dotted path is written. */
  key: Path;
  /** Where its value is written. */
  value: Path;
}

export const FIXED = ['version', 'variants', 'sweep'];
const EXCLUSIVE = new Map([
  ['threshold', 'falseAlarmEvery'],
  ['falseAlarmEvery', 'threshold'],
]);

/** Mappings whose keys are themselves dotted. */
function holdsDottedKeys(path: Path): boolean {
  return (
    path.join() === 'expect' ||
    (path.length === 3 && path[0] === 'drift' && OPERATIONS.some((name) => name === path[2]))
  );
}

function isList(root: Tree, path: Path): boolean {
  const schema = schemaAt(scenarioSchema, root, path);
  return schema !== undefined && unwrap(schema) instanceof z.ZodArray;
}

/** The places that a dotted path leads to, or the mistake in it. `written` is where the dotted path stands. */
export function resolveDotted(root: Tree, dotted: string, written: Path): Path[] | Problem {
  const follow = (at: Path, parts: string[]): Path[] | Problem => {
    const node = valueAt(root, at);
    if (parts.length === 0) return [at];
    if (!isTree(node)) {
      if (node === undefined && parts[0] !== '*' && isList(root, at)) {
        const message = `There is no "${at.join('.')}" to change. Give the whole list, or add one to the file.`;
        return error('bad-path', written, message, { onKey: true });
      }
      if (node === undefined)
        return holdsDottedKeys(at)
          ? [[...at, parts.join('.')]]
          : parts[0] === '*'
            ? []
            : follow([...at, parts[0]], parts.slice(1));
      return error(
        'bad-path',
        written,
        `"${at.join('.')}" is a single value, with no "${parts[0]}" in it. Replace the whole of it.`,
        { onKey: true },
      );
    }
    const keys = keysOf(node);
    for (let length = parts.length; length > 0; length--) {
      const key = keys.find((candidate) => String(candidate) === parts.slice(0, length).join('.'));
      if (key !== undefined) return follow([...at, key], parts.slice(length));
    }
    if (parts[0] === '*' && (parts.length === 1 || !holdsDottedKeys(at))) {
      const found = keys.map((key) => follow([...at, key], parts.slice(1)));
      return found.find((each): each is Problem => !Array.isArray(each)) ?? (found as Path[][]).flat();
    }
    if (holdsDottedKeys(at)) return [[...at, parts.join('.')]];
    if (Array.isArray(node)) {
      if (parts.join() === String(node.length)) return [[...at, node.length]];
      return error(
        'bad-path',
        written,
        `"${at.join('.')}" has ${node.length} items, numbered from 0, so there is no "${parts[0]}". Correct the path.`,
        { onKey: true },
      );
    }
    const schema = schemaAt(scenarioSchema, root, at);
    const option = schema && optionFor(schema, node);
    const allowed = option instanceof z.ZodObject ? Object.keys(option.shape) : [];
    if (parts.length === 1 || allowed.includes(parts[0])) return follow([...at, parts[0]], parts.slice(1));
    return misspelt(dotted, parts, [...keys.map(String), ...allowed], written);
  };
  const parts = dotted.split('.');
  if (FIXED.includes(parts[0]) || parts.includes('__proto__') || parts.includes('')) {
    return error('bad-path', written, `"${dotted}" cannot be overridden. Remove it.`, { onKey: true });
  }
  return follow([], parts);
}

/** `rest` is the end of the dotted path, from the part that matches nothing. */
function misspelt(dotted: string, rest: string[], known: string[], written: Path): Problem {
  const problem = unknownName('key', rest[0], known, written, true);
  const nearest = nearestName(rest[0], known);
  const head = dotted.slice(0, dotted.length - rest.join('.').length);
  return {
    ...problem,
    fix: nearest === undefined ? undefined : { kind: 'replace', text: head + [nearest, ...rest.slice(1)].join('.') },
  };
}

/** Puts `value` at each target, or removes what is there when it is null. */
export function applyOverride(root: Tree, targets: readonly Path[], value: unknown): void {
  // Backwards, so that removing from a list leaves the earlier indexes as they were.
  for (const target of targets.toReversed()) {
    const key = target.at(-1)!;
    if (value === null) {
      const parent = valueAt(root, target.slice(0, -1));
      if (Array.isArray(parent)) parent.splice(key as number, 1);
      else if (isTree(parent)) delete parent[key];
      continue;
    }
    const parent = target
      .slice(0, -1)
      .reduce<Tree>((node, step) => (Object.hasOwn(node, step) ? node[step] : (node[step] = {})) as Tree, root);
    parent[key] = copyState(value);
    const rival = EXCLUSIVE.get(String(key));
    if (rival !== undefined && target.length === 3 && target[0] === 'detectors') delete parent[rival];
  }
}

/** Removing what is not there is harmless, unless the name is a slip for something that is. */
export function misspeltRemoval(root: Tree, target: Path, dotted: string, written: Path): Problem | undefined {
  const parent = valueAt(root, target.slice(0, -1));
  if (!isTree(parent) || valueAt(root, target) !== undefined || dotted.includes('*')) return undefined;
  const schema = schemaAt(scenarioSchema, root, target.slice(0, -1));
  const option = schema && optionFor(schema, parent);
  if (option instanceof z.ZodObject && Object.hasOwn(option.shape, target.at(-1)!)) return undefined;
  return misspelt(dotted, [String(target.at(-1))], Object.keys(parent), written);
}
