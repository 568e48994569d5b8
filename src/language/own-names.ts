import { readdir } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import * as z from 'zod';
import { knobsNamed, type Knob, type Operation } from '../core/drift/drift';
import type { Path } from '../core/problem';
import { withCorrelation } from '../core/streams/stream-source';
import { resultInfo } from '../results/paths';
import { FIXED } from '../scenario/overrides';
import { optionFor } from '../scenario/schema-walk';
import { isTree, keysOf, type Tree } from '../scenario/tree';
import { flowText } from '../scenario/yaml-text';
import type { Access } from '../sources/source';
import { aboutPlace } from './hover';
import { aboutResult } from './markdown';
import { operationAt, placeIn, placeOfKnob, type Place } from './place';
import { scalarText } from './snippet';
import type { Suggestion } from './suggestion';
import type { Vocabulary } from './vocabulary';

/** A key that the scenario's own names make possible. */
export interface OwnKey {
  key: string;
  detail?: string;
  markdown?: string;
  /** What to start its value from. */
  usual?: unknown;
}

/** The keys of a mapping whose schema takes any. Undefined where the user makes them up. */
export function ownKeys({ scenario, path }: Place): ((vocabulary: Vocabulary) => OwnKey[]) | undefined {
  const operation = operationAt(path);
  if (operation) return ({ knobs }) => knobKeys(scenario, knobs, operation);
  if (path.join() === 'expect') return ({ results }) => results.map(resultKey);
  if (path.join() === 'data,aggregate') return ({ columns }) => columns.map((key) => ({ key }));
  if (path.length === 4 && path[1] === 'segments' && path[3] === 'arms')
    return ({ arms }) => arms.map((key) => ({ key }));
  return undefined;
}

function resultKey(key: string): OwnKey {
  const { label, better } = resultInfo(key);
  return {
    key,
    detail: label,
    markdown: aboutResult(key),
    usual: { [better === 'higher' ? 'min' : 'max']: undefined },
  };
}

function knobKeys(scenario: Tree, knobs: Knob[], operation: Operation): OwnKey[] {
  if (scenario.data !== undefined) {
    const reachable = knobs.filter(({ only }) => only?.operation === operation);
    return [...new Set(reachable.flatMap(({ name, only }) => [only!.alias, name]))].map((key) => ({ key }));
  }
  const movable = knobs.filter(
    ({ name, value }) => name !== 'correlation' && (operation === 'set' || typeof value === 'number'),
  );
  const named = movable.map((knob): OwnKey => ({
    key: knob.name,
    detail: `starts at ${knob.value}`,
    markdown: aboutPlace(placeOfKnob(scenario, knob)),
    usual: operation === 'set' ? knob.value : undefined,
  }));
  const starred = [...new Set(movable.map(({ name }) => `*.${name.split('.').at(-1)}`))]
    .map((key) => ({ key, count: knobsNamed(knobs, operation, key).length }))
    .flatMap(({ key, count }) => (count > 1 ? [{ key, detail: `all ${count}` }] : []));
  const usual =
    knobs.length > 0 && isTree(scenario.stream)
      ? withCorrelation({ metrics: {}, ...scenario.stream }).correlation
      : undefined;
  return [
    ...named,
    ...starred,
    ...(usual && usual.length > 1 && operation === 'set' ? [{ key: 'correlation', usual }] : []),
  ];
}

/** What a variant or a sweep can reach: the parts that are written first, then those that could be. */
export function dottedKeys(scenario: Tree, vocabulary: Vocabulary): (OwnKey & { place: Place })[] {
  const found: (OwnKey & { place: Place })[] = [];
  const visit = (path: Path, dotted: string[]): void => {
    const place = placeIn(scenario, path);
    const { schema, value } = place;
    if (schema === undefined || FIXED.includes(String(path[0]))) return;
    if (path.length > 0) {
      const single = value !== undefined && !isTree(value);
      found.push({
        key: dotted.join('.'),
        place,
        usual: single ? value : undefined,
        detail: single ? flowText(value) : undefined,
      });
    }
    const isRecord = optionFor(schema, value) instanceof z.ZodRecord;
    const own = isRecord && (isTree(value) || path.join() === 'expect') ? (ownKeys(place)?.(vocabulary) ?? []) : [];
    for (const each of own)
      found.push({ ...each, key: [...dotted, each.key].join('.'), place: placeIn(scenario, [...path, each.key]) });
    if (
      !isTree(value) ||
      own.length > 0 ||
      (Array.isArray(value) && !value.every((item) => isTree(item) && !Array.isArray(item)))
    )
      return;
    const option = optionFor(schema, value);
    const keys = option instanceof z.ZodObject ? Object.keys(option.shape) : keysOf(value);
    for (const key of keys) visit([...path, key], [...dotted, String(key)]);
    if (isRecord && keys.length > 1 && !dotted.includes('*')) visit([...path, keys[0]], [...dotted, '*']);
  };
  visit([], []);
  return found.sort((a, b) => Number(a.place.value === undefined) - Number(b.place.value === undefined));
}

const MOST_FILES = 500;

/** The entries of the folder that `typed` has reached. */
export async function fileNames(typed: string, { folder, confinedTo }: Access): Promise<Suggestion[]> {
  const head = typed.slice(0, typed.lastIndexOf('/') + 1);
  if (confinedTo && (isAbsolute(head) || /\.\.|\\/.test(head))) return [];
  const entries = await readdir(resolve(folder, head), { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => !name.startsWith('.') && !/\.ya?ml$/i.test(name))
    .slice(0, MOST_FILES)
    .map((entry) => {
      const opens = entry.isDirectory();
      const label = head + entry.name + (opens ? '/' : '');
      return { label, kind: opens ? 'folder' : 'file', snippet: scalarText(label), opens };
    });
}
