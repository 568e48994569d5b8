import { isCollection, isMap, isPair, isScalar, isSeq, type Node, type Pair, type YAMLMap } from 'yaml';
import type { Path } from '../core/problem';
import type { ScenarioDocument } from './document';
import { flowText } from './yaml-text';

/** Replaces the text from `start` up to `end`. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((edited, edit) => edited.slice(0, edit.start) + edit.text + edited.slice(edit.end), text);
}

/** The mapping written at a path. One that is an alias or has an anchor is shared, so it cannot be edited for this path alone. */
export function mappingAt(document: ScenarioDocument, path: Path): YAMLMap | undefined {
  const node = nodeAt(document, path);
  return isMap(node) && node.anchor === undefined ? node : undefined;
}

/** The node written at a path. Aliases are not followed. */
export function nodeAt({ yaml }: ScenarioDocument, path: Path): unknown {
  return path.reduce<unknown>(
    (parent, key) =>
      isMap(parent) ? pairOf(parent, key)?.value : isSeq(parent) ? parent.items[Number(key)] : undefined,
    yaml?.contents,
  );
}

export function pairOf(map: YAMLMap, key: string | number): Pair<Node, Node> | undefined {
  return map.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === String(key)) as
    Pair<Node, Node> | undefined;
}

/**
 * Sets `key` in a mapping, in the place of `replacing` if that is there. All other text stays, comments too.
 * A value of null is left blank, to be filled in.
 */
export function setKey(
  { text }: ScenarioDocument,
  map: YAMLMap,
  key: string,
  value: unknown,
  replacing = key,
): TextEdit {
  const entry = `${flowText(key)}: ${value === null ? '' : flowText(value)}`;
  const old = pairOf(map, key) ?? pairOf(map, replacing);
  if (old) return { start: old.key.range![0], end: endOf(text, old), text: entry };
  const last = map.items.at(-1) as Pair<Node, Node> | undefined;
  if (last === undefined) return { start: map.range![0], end: map.range![1], text: `{ ${entry} }` };
  const valueEnd = endOf(text, last);
  if (map.flow) return { start: valueEnd, end: valueEnd, text: `, ${entry}` };
  const indent = ' '.repeat(last.key.range![0] - lineStart(text, last.key.range![0]));
  const end = lineEnd(text, valueEnd);
  return { start: end, end, text: `${text.includes('\r\n') ? '\r\n' : '\n'}${indent}${entry}` };
}

/** Takes a key and its value out of a mapping. Comments on other lines stay. */
export function removeKey({ text }: ScenarioDocument, map: YAMLMap, pair: Pair<Node, Node>): TextEdit {
  const [start, end] = [pair.key.range![0], endOf(text, pair)];
  const index = map.items.indexOf(pair);
  const [previous, next] = [map.items[index - 1], map.items[index + 1]] as (Pair<Node, Node> | undefined)[];
  if (!previous && !next)
    return map.flow ? { start: map.range![0], end: map.range![1], text: '{}' } : { start, end, text: '{}' };
  const [from, to] = [lineStart(text, start), lineEnd(text, end)];
  if (text.slice(from, start).trim() === '' && /^\s*,?\s*(#.*)?$/.test(text.slice(end, to))) {
    return { start: from, end: to + /^(\r?\n)?/.exec(text.slice(to, to + 2))![0].length, text: '' };
  }
  return next ? { start, end: next.key.range![0], text: '' } : { start: endOf(text, previous!), end, text: '' };
}

/** Where the last word of a pair ends. A block's own range runs on over the comments after it. */
function endOf(text: string, node: unknown): number {
  if (isPair(node)) return endOf(text, node.value ?? node.key);
  if (isCollection(node) && !node.flow) return endOf(text, node.items.at(-1));
  return text.slice(0, (node as Node).range![1]).trimEnd().length;
}

function lineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf('\n') + 1;
}

function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}
