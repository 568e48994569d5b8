import { resolve } from 'node:path';
import { isScalar, parseDocument, visit } from 'yaml';

/** The data and modules that a scenario names, in its variants too, whether or not they exist or it is valid. */
export function namedFiles(text: string, folder: string): string[] {
  const files = new Set<string>();
  if (!text.includes('path')) return [];
  visit(parseDocument(text), {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !/(^|\.)path$/.test(String(key.value))) return;
      if (isScalar(value) && typeof value.value === 'string') files.add(resolve(folder, value.value));
    },
  });
  return [...files];
}
