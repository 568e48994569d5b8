import type { Access } from '../sources/source';
import { items, keys } from './complete-keys';
import { values } from './complete-values';
import { cursorAt } from './cursor';
import { placeOf } from './place';
import type { Suggestion } from './suggestion';

export interface Completion {
  /** The text that a suggestion replaces. */
  start: number;
  end: number;
  /** The likeliest first. */
  suggestions: Suggestion[];
}

export async function complete(text: string, offset: number, access: Access): Promise<Completion | undefined> {
  const cursor = cursorAt(text, offset);
  const place = cursor && placeOf(cursor.written, cursor.path);
  if (cursor === undefined || place === undefined) return undefined;
  const { start, end, slot, path } = cursor;
  // A dotted path of a sweep stands for one value, but takes a list of them.
  if (path[0] === 'sweep' && path.length === 2) return undefined;
  if (slot === 'item') return { start, end, suggestions: items(cursor, place.schema) };
  return { start, end, suggestions: await (slot === 'value' ? values : keys)(cursor, place, access) };
}
