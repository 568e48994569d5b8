import * as z from 'zod';
import { componentBehind } from '../core/component';
import { knobsNamed } from '../core/drift/drift';
import { optionFor } from '../scenario/schema-walk';
import { flowText } from '../scenario/yaml-text';
import type { Access } from '../sources/source';
import { Draft } from './draft';
import { aboutComponent, aboutKey, aboutResult, escaped, paragraphs } from './markdown';
import { operationAt, placeIn, placeOf, placeOfKnob, type Place } from './place';
import { vocabularyOf } from './vocabulary';

export interface Hover {
  markdown: string;
  start: number;
  end: number;
}

const KNOBS_LISTED = 8;

export async function hover(text: string, offset: number, access: Access): Promise<Hover | undefined> {
  const draft = new Draft(text);
  const word = draft.wordAt(offset);
  const place = word && word.path.length > 0 ? placeOf(draft.value(), word.path) : undefined;
  const markdown = place && ((await aboutKnobs(place, access)) ?? aboutPlace(place));
  return markdown ? { markdown, start: word!.node.range![0], end: word!.node.range![1] } : undefined;
}

/** What a key means, and the component that it holds. An item of a list is explained by the list's key. */
export function aboutPlace({ scenario, path, schema, value }: Place): string | undefined {
  if (path.length === 0) return undefined;
  const above = placeIn(scenario, path.slice(0, -1));
  const key = path.at(-1)!;
  const parent = above.schema && optionFor(above.schema, above.value);
  if (key === 'type' && parent && componentBehind(parent)) return aboutComponent(componentBehind(parent)!);
  if (schema === undefined) return undefined;
  if (above.path.join() === 'expect') return aboutResult(String(key));
  const held = componentBehind(optionFor(schema, value));
  const component = held && aboutComponent(held);
  if (!(parent instanceof z.ZodObject)) return component ?? aboutPlace(above);
  return paragraphs(aboutKey(String(key), schema, parent), component && '---', component);
}

/** For a key of `set`, `scale` or `shift`: the parameter that it moves, and from where. */
async function aboutKnobs({ scenario, path }: Place, access: Access): Promise<string | undefined> {
  const operation = operationAt(path.slice(0, 3));
  if (operation === undefined || path.length < 4 || scenario.data !== undefined) return undefined;
  const knobs = knobsNamed((await vocabularyOf(scenario, access)).knobs, operation, String(path[3]));
  if (knobs.length === 0) return undefined;
  const values = knobs.slice(0, KNOBS_LISTED).map(({ name, value }) => `${escaped(name)} is ${flowText(value)}`);
  const place = placeOfKnob(scenario, knobs[0]);
  const isMatrix = typeof place.path.at(-1) === 'number';
  const before = `Before any drift, ${values.join(', ')}${knobs.length > KNOBS_LISTED ? ', …' : '.'}`;
  return paragraphs(aboutPlace(place), !isMatrix && before);
}
