import { resultAt, resultPaths } from './paths';
import type { Estimate, VariantResult } from './result';

export interface ResultChange {
  path: string;
  was?: Estimate;
  is?: Estimate;
  /** The two differ by more than their intervals, or only one run has the result. */
  clear: boolean;
}

/** The results that differ between two runs of a variant, the clear changes first. */
export function resultChanges(
  before: VariantResult,
  after: VariantResult,
): { changed: ResultChange[]; unchanged: number } {
  const all = [...new Set([...resultPaths(after), ...resultPaths(before)])].map((path): ResultChange => {
    const [was, is] = [resultAt(before, path), resultAt(after, path)];
    return { path, was, is, clear: !was?.n || !is?.n || was.high! < is.low! || is.high! < was.low! };
  });
  const changed = all.filter(({ was, is }) => was?.mean !== is?.mean).sort((a, b) => Number(b.clear) - Number(a.clear));
  return { changed, unchanged: all.length - changed.length };
}
