import * as z from 'zod';
import { componentBehind } from '../core/component';
import { SOURCE_KEYS } from '../scenario/parse-scenario';
import { childSchema, optionFor } from '../scenario/schema-walk';
import { childAt, isTree } from '../scenario/tree';
import type { Access } from '../sources/source';
import { values } from './complete-values';
import type { Cursor } from './cursor';
import { componentsOf, defaultOf, isRequired, meaningOf, shapesOf } from './facts';
import { aboutPlace } from './hover';
import { aboutKey, exampleOf } from './markdown';
import { dottedKeys, ownKeys, type OwnKey } from './own-names';
import { holdsOverrides, type Place } from './place';
import { keySnippet, scalarText, requiredKeys, Snippet } from './snippet';
import { starters } from './starters';
import { offer, type Suggestion } from './suggestion';
import { vocabularyOf } from './vocabulary';

/** The next item of a block list, with its dash. */
export function items(cursor: Cursor, schema: z.ZodType | undefined): Suggestion[] {
  const inner = { ...cursor, slot: 'key' as const, indent: cursor.indent + 2 };
  return (schema ? shapeKeys(inner, schema, {}) : []).map((each) => ({ ...each, snippet: `- ${each.snippet}` }));
}

export async function keys(cursor: Cursor, place: Place, access: Access): Promise<Suggestion[]> {
  const { scenario, path, schema } = place;
  const value = isTree(place.value) ? place.value : {};
  const isNew = ({ key }: OwnKey): boolean => childAt(value, key) === undefined;
  if (holdsOverrides(path)) {
    const reachable = dottedKeys(scenario, await vocabularyOf(scenario, access)).filter(isNew);
    return reachable.map(({ place: target, usual, ...own }) => {
      const swept = path[0] === 'sweep' ? (usual === undefined ? [undefined] : [usual, undefined]) : usual;
      const markdown = own.markdown ?? aboutPlace(target);
      return ownKey(cursor, { ...own, markdown, usual: swept }, target.schema);
    });
  }
  if (schema === undefined) return [];
  const shapes = shapesOf(schema);
  const record = shapes.find((shape) => shape instanceof z.ZodRecord);
  if (record) {
    const names = ownKeys(place)?.(await vocabularyOf(scenario, access));
    const item = childSchema(record, '')!;
    if (names) return names.filter(isNew).map((own) => ownKey(cursor, own, item));
    return cursor.slot === 'renaming' ? [] : namedEntries(cursor, item, value);
  }
  const [first] = shapes;
  if (shapes.length === 1 && first instanceof z.ZodArray)
    return cursor.inFlow ? [] : items(cursor, first.element as z.ZodType);
  // After a dash, a word may be the item itself.
  if (!shapes.some((shape) => shape instanceof z.ZodObject)) return values(cursor, place, access);
  const suggestions = shapeKeys(cursor, schema, value);
  if (path.length > 0) return suggestions;
  if (SOURCE_KEYS.some((key) => key in value))
    return suggestions.filter(({ label }) => !SOURCE_KEYS.some((key) => key === label));
  return cursor.slot === 'renaming' ? suggestions : [...wholeScenarios(value), ...suggestions];
}

function ownKey(cursor: Cursor, { key, detail, markdown, usual }: OwnKey, schema: z.ZodType | undefined): Suggestion {
  const about = { label: key, kind: 'name' as const, detail, markdown };
  if (cursor.slot === 'renaming') return { ...about, snippet: scalarText(key) };
  if (!isTree(usual) && (usual === undefined || typeof usual === 'string'))
    return { ...about, ...keySnippet(key, schema, cursor, usual) };
  return { ...about, snippet: `${scalarText(key)}: ${new Snippet(true).flow(usual)}` };
}

/** The keys that a mapping lacks or, while it has no type, the components that it could be. */
function shapeKeys(cursor: Cursor, schema: z.ZodType, value: object): Suggestion[] {
  const mapping = optionFor(schema, value);
  if (!(mapping instanceof z.ZodObject)) {
    if (childAt(value, 'type') !== undefined) return [];
    const renaming = cursor.slot === 'renaming';
    const type: Suggestion = { label: 'type', kind: 'key', snippet: renaming ? 'type' : 'type: ', opens: !renaming };
    const whole = componentsOf(schema).map((component) =>
      offer(component, new Snippet(cursor.inFlow).entries(exampleOf(component), cursor.indent)),
    );
    return whole.length === 0 ? [] : renaming || Object.keys(value).length > 0 ? [type] : [type, ...whole];
  }
  const component = componentBehind(mapping);
  const rank = ([key, child]: [string, z.ZodType]): number =>
    isRequired(child) ? 0 : component && key in component.params ? 1 : 2;
  return (Object.entries(mapping.shape) as [string, z.ZodType][])
    .filter(([key]) => childAt(value, key) === undefined)
    .sort((a, b) => rank(a) - rank(b))
    .map(([key, child]) => ({
      label: key,
      kind: 'key',
      detail: meaningOf(child)
        .split(/(?<=\.) /)[0]
        .replaceAll('`', ''),
      markdown: aboutKey(key, child, mapping),
      ...(cursor.slot === 'renaming'
        ? { snippet: key }
        : keySnippet(key, child, cursor, component?.example[key] ?? defaultOf(child))),
    }));
}

/** A new entry of a mapping whose names the user makes up. */
function namedEntries({ inFlow, indent }: Cursor, item: z.ZodType, existing: object): Suggestion[] {
  const entry = (name: string, value: object): string => {
    let free = name;
    for (let count = 2; Object.hasOwn(existing, free); count++) free = `${name}-${count}`;
    const snippet = new Snippet(inFlow);
    return snippet.stop(free) + snippet.afterKey(value, indent);
  };
  return shapesOf(item).flatMap((shape): Suggestion[] => {
    const component = componentBehind(shape);
    if (component) return [offer(component, entry(component.type, exampleOf(component)))];
    if (!(shape instanceof z.ZodObject || shape instanceof z.ZodRecord)) return [];
    const value = shape instanceof z.ZodObject ? requiredKeys(shape) : {};
    return [{ label: 'new entry', kind: 'section', snippet: entry('name', value) }];
  });
}

function wholeScenarios(existing: object): Suggestion[] {
  return starters().map(({ label, summary, sections }) => {
    const snippet = new Snippet(false);
    const lacking = Object.entries(sections).filter(([key]) => !Object.hasOwn(existing, key));
    const written = lacking.map(([key, value]) => snippet.entries({ [key]: value }, 0));
    return { label, kind: 'section', snippet: written.join('\n\n'), detail: 'a whole scenario', markdown: summary };
  });
}
