import { stringify } from 'yaml';
import { isTree } from './tree';

/** A value on one line, quoted only where it must be. It reads the same in block and in flow style. */
export function flowText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map((item) => flowText(item)).join(', ')}]`;
  if (isTree(value)) {
    const entries = Object.entries(value).map(([key, item]) => `${flowText(key)}: ${flowText(item)}`);
    return entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`;
  }
  if (typeof value === 'string' && /[\r\n]/.test(value)) return JSON.stringify(value);
  const inList = stringify([value], { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 });
  return inList.trim().slice(1, -1);
}
