import * as z from 'zod';
import type { ParamsOf } from '../../component';
import { cholesky } from '../../math/cholesky';
import { error, type Problem } from '../../problem';
import { unusedWarmup, warmup } from '../warmup';

export const jointParams = {
  warmup,
  baseline: z
    .strictObject({
      mean: z.array(z.number()).describe('Each metric’s mean when nothing is wrong, in the order of "metrics".'),
      sd: z.array(z.number().positive()).describe('Each metric’s standard deviation.'),
      correlation: z
        .array(z.array(z.number().min(-1).max(1)))
        .optional()
        .describe('Their correlation matrix. By default they are independent.'),
    })
    .optional()
    .describe('States the baseline instead of learning it, so there is no warm-up.'),
};

export type JointParams = ParamsOf<typeof jointParams>;

export function checkJointParams(params: JointParams & { metrics?: string[] }): Problem[] {
  const { baseline, warmup } = params;
  const size = params.metrics?.length ?? baseline?.mean.length ?? 0;
  if (baseline === undefined) {
    if (warmup === undefined || warmup > size) return [];
    const message = `A warm-up of ${warmup} cannot show how ${size} metrics vary together. Remove it, or raise it to ${20 * size} or more.`;
    return [error('short-warmup', ['warmup'], message)];
  }
  const problems = unusedWarmup(params);
  for (const key of ['mean', 'sd'] as const) {
    if (baseline[key].length === size) continue;
    const message = `There are ${size} metrics, but "${key}" lists ${baseline[key].length}. Give one number for each, in their order.`;
    problems.push(error('baseline-length', ['baseline', key], message));
  }
  if (baseline.correlation && !isCorrelation(baseline.correlation, size)) {
    const message = `This is not a correlation matrix of ${size} metrics. Give ${size} rows of ${size}: symmetric, with 1 on the diagonal, and positive semi-definite.`;
    problems.push(error('baseline-correlation', ['baseline', 'correlation'], message));
  }
  return problems;
}

function isCorrelation(matrix: number[][], size: number): boolean {
  return (
    matrix.length === size &&
    matrix.every((row, i) => row.length === size && row[i] === 1 && row.every((value, j) => value === matrix[j][i])) &&
    cholesky(matrix.flat(), size, new Float64Array(size * size))
  );
}
