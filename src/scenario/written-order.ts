import { error, type Problem } from '../core/problem';
import type { ScenarioDocument } from './document';
import { isTree, valueAt, type Tree } from './tree';

/**
 * A JavaScript object lists keys that are whole numbers first and in rising order, whatever the order written.
 * Two things go by the written order: the default safe arm, which this states, and lists over a stream's metrics.
 */
export function keepWrittenOrder(document: ScenarioDocument, value: Tree): Problem[] {
  const reordered = (path: string[]): string[] | undefined => {
    const [written, read] = [document.keysAt(path), valueAt(value, path)];
    const kept = isTree(read) ? Object.keys(read).filter((key) => written.includes(key)) : [];
    return kept.length === written.length && kept.some((key, i) => key !== written[i]) ? written : undefined;
  };
  const arms = reordered(['environment', 'arms']);
  if (arms) (value.environment as Tree).safeArm ??= arms[0];
  const number = reordered(['stream', 'metrics'])?.findLast((key) => /^\d+$/.test(key));
  if (number === undefined) return [];
  const message = `A metric named by a number loses its place in the order of the metrics. Call it "m${number}" or the like.`;
  return [error('numeric-name', ['stream', 'metrics', number], message, { onKey: true })];
}
