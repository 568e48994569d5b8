import { resultAt, resultPaths } from '../results/paths';
import type { VariantResult } from '../results/result';
import type { Run } from '../runner/run';
import { rowsInBlock, type Cell, type Sheet } from './sheet';

/** The columns that tell variants apart, and each variant's cells in them. */
function identify(variants: readonly VariantResult[]): { columns: string[]; cells: Cell[][] } {
  const swept = [...new Set(variants.flatMap(({ sweep }) => Object.keys(sweep)))];
  const cellOf = (value: unknown): Cell =>
    typeof value === 'number' || typeof value === 'string' ? value : JSON.stringify(value);
  return {
    columns: ['variant', ...swept.map((path) => `sweep.${path}`)],
    cells: variants.map(({ name, sweep }) => [name, ...swept.map((path) => cellOf(sweep[path]))]),
  };
}

/** A row for each result of each variant. */
export function summarySheet({ result: { variants } }: Run): Sheet {
  const { columns, cells } = identify(variants);
  return {
    columns: [...columns, 'result', 'mean', 'low', 'high', 'n'],
    blocks: variants.map((variant, index) =>
      resultPaths(variant).map((path) => {
        const { mean, low, high, n } = resultAt(variant, path)!;
        return [...cells[index], path, mean, low, high, n];
      }),
    ),
  };
}

/** A row for each replicate of each variant. */
export function outcomesSheet({ result: { variants }, outcomes }: Run): Sheet {
  const identity = identify(variants);
  const paths = [...new Set(outcomes.flatMap(Object.keys))];
  const columns = [...identity.columns, 'replicate', ...paths];
  function* blocks(): Generator<Cell[][]> {
    const most = rowsInBlock(columns);
    for (const [index, { replicates }] of variants.entries()) {
      const own = new Map(Object.entries(outcomes[index]));
      const series = paths.map((path) => own.get(path));
      for (let first = 0; first < replicates; first += most) {
        yield Array.from({ length: Math.min(most, replicates - first) }, (_, offset) => [
          ...identity.cells[index],
          first + offset,
          ...series.map((values) => values?.[first + offset]),
        ]);
      }
    }
  }
  return { columns, blocks: blocks() };
}
