import { isAlias, isMap, isScalar, type Node, type Pair, type YAMLMap } from 'yaml';
import type { Path } from '../core/problem';
import type { ScenarioDocument } from './document';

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

/** The mapping written at a path. One that is an alias is shared, so it cannot be edited for this path alone. */
export function mappingAt({ yaml }: ScenarioDocument, path: Path): YAMLMap | undefined {
  const node = path.reduce<unknown>(
    (parent, key) => (isMap(parent) ? pairOf(parent, key)?.value : undefined),
    yaml?.contents,
  );
  return isMap(node) && !isAlias(node) && node.anchor === undefined && node.items.length > 0 ? node : undefined;
}

export function pairOf(map: YAMLMap, key: string | number): Pair<Node, Node> | undefined {
  return map.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === String(key)) as
    Pair<Node, Node> | undefined;
}

/** Sets `key` in a mapping, in the place of `replacing` if that is there. All other text stays, comments too. */
export function setKey(
  { text }: ScenarioDocument,
  map: YAMLMap,
  key: string,
  value: number,
  replacing: string,
): TextEdit {
  const entry = `${/^[\w.-]+$/.test(key) ? key : JSON.stringify(key)}: ${value}`;
  const old = pairOf(map, key) ?? pairOf(map, replacing);
  if (old) return { start: old.key.range![0], end: old.value!.range![1], text: entry };
  const last = map.items.at(-1) as Pair<Node, Node>;
  const valueEnd = last.value!.range![0] + text.slice(last.value!.range![0], last.value!.range![1]).trimEnd().length;
  if (map.flow) return { start: valueEnd, end: valueEnd, text: `, ${entry}` };
  const keyStart = last.key.range![0];
  const indent = ' '.repeat(keyStart - (text.lastIndexOf('\n', keyStart - 1) + 1));
  const lineEnd = valueEnd + text.slice(valueEnd).search(/\r?\n|$/);
  return { start: lineEnd, end: lineEnd, text: `${text.includes('\r\n') ? '\r\n' : '\n'}${indent}${entry}` };
}
