import * as z from 'zod';
import { componentBehind } from '../core/component';
import { roleOf } from '../scenario/schema-walk';
import { childAt } from '../scenario/tree';
import type { Access } from '../sources/source';
import type { Cursor } from './cursor';
import { choicesOf, componentsOf, defaultOf, shapesOf } from './facts';
import { exampleOf } from './markdown';
import { fileNames } from './own-names';
import { placeIn, type Place } from './place';
import { scalarText, requiredKeys, Snippet } from './snippet';
import { offer, type Suggestion } from './suggestion';
import { vocabularyOf } from './vocabulary';

export async function values(cursor: Cursor, place: Place, access: Access): Promise<Suggestion[]> {
  const { scenario, path, schema } = place;
  const above = placeIn(scenario, path.slice(0, -1));
  const types = path.at(-1) === 'type' && above.schema ? componentsOf(above.schema) : [];
  if (types.length > 0) {
    // Only a `type` written as a key of its own has room for parameters beside it.
    const beside = cursor.path.at(-1) === 'type';
    return types.map((component) => {
      const lacking = Object.entries(component.example).filter(
        ([key]) => beside && childAt(above.value, key) === undefined,
      );
      const entries = new Snippet(cursor.inFlow).entries(
        { type: component.type, ...Object.fromEntries(lacking) },
        cursor.indent,
      );
      return offer(component, entries.slice('type: '.length));
    });
  }
  if (schema === undefined) return [];
  const inList = typeof cursor.path.at(-1) === 'number';
  const taken = Array.isArray(above.value) ? above.value : [];
  const byShape = shapesOf(schema).map(async (shape): Promise<Suggestion[]> => {
    const component = componentBehind(shape);
    if (component) {
      const written = new Snippet(cursor.inFlow || inList).afterKey(exampleOf(component), cursor.indent);
      return [offer(component, written.replace(/^: ?/, ''))];
    }
    const role = roleOf(shape);
    if (role === 'file') return fileNames(cursor.typed, access);
    if (role === 'arm' || role === 'metric' || role === 'column') {
      const names = (await vocabularyOf(scenario, access))[`${role}s`].filter((name) => !taken.includes(name));
      return names.map((label) => ({ label, kind: 'name', snippet: scalarText(label), detail: role }));
    }
    if (shape instanceof z.ZodObject && Object.keys(requiredKeys(shape)).length > 0) {
      const label = `{ ${Object.keys(requiredKeys(shape)).join(', ')} }`;
      return [{ label, kind: 'section', snippet: new Snippet(true).flow(requiredKeys(shape)) }];
    }
    return choicesOf(shape).map((choice) => ({
      label: String(choice),
      kind: 'value',
      snippet: scalarText(choice),
      detail: choice === defaultOf(schema) ? 'default' : undefined,
    }));
  });
  return (await Promise.all(byShape)).flat();
}
