import type { Path } from '../core/problem';

/** A parsed mapping or list. */
export type Tree = Record<string | number, unknown>;

export function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null;
}

export function childAt(node: unknown, key: string | number): unknown {
  return isTree(node) && Object.hasOwn(node, key) ? node[key] : undefined;
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(childAt, root);
}

export function keysOf(node: Tree): (string | number)[] {
  return Array.isArray(node) ? [...node.keys()] : Object.keys(node);
}

/** How many single values it holds. */
export function sizeOf(node: unknown): number {
  return isTree(node) ? Object.values(node).reduce<number>((sum, child) => sum + sizeOf(child), 0) : 1;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((key, i) => key === path[i]);
}
