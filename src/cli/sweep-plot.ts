import { unknownName } from '../core/problem';
import { formatNumber } from '../results/format';
import { frontier } from '../results/frontier';
import { resultAt, resultInfo, resultPaths } from '../results/paths';
import type { VariantResult } from '../results/result';
import { UsageError } from './shell';

const [COLUMNS, ROWS] = [56, 12];
const MARKS = { frontier: '●', tie: '○', dominated: '·' };

export interface SweepPlot {
  lines: string[];
  /** The two results whose frontier it marks. They are the same one when it is plotted against the parameter. */
  results: [string, string];
}

/** One result against the swept parameter, or against another result. By default, the first against the first. */
export function sweepPlot(
  variants: readonly VariantResult[],
  axes: string[] | undefined,
  keyPaths: string[],
): SweepPlot | undefined {
  const swept = Object.keys(variants[0].sweep);
  if (swept.length === 0 && axes === undefined) return undefined;
  const ofSweptPart = keyPaths.find(
    (path) => path.endsWith('.delay') && swept[0]?.startsWith(path.replace(/delay$/, '')),
  );
  const [x, y] = axes?.length === 2 ? axes : [swept[0], axes?.[0] ?? ofSweptPart ?? keyPaths[0]];
  const known = [...new Set(variants.flatMap(resultPaths))];
  for (const [path, choices] of [
    [x, [...swept, ...known]],
    [y, known],
  ] as const) {
    if (axes && !choices.includes(path))
      throw new UsageError(`--plot: ${unknownName('result', path ?? '', choices, []).message}`);
  }
  const results: [string, string] = [swept.includes(x) ? y : x, y];
  const standings = frontier(variants, ...results);
  const points = variants
    .map((variant, index) => ({
      x: Number(swept.includes(x) ? (variant.sweep[x] ?? NaN) : (resultAt(variant, x)?.mean ?? NaN)),
      y: resultAt(variant, y)?.mean ?? NaN,
      standing: standings[index],
    }))
    .filter((point) => Number.isFinite(point.x + point.y));
  if (points.length < 2) return { lines: [], results };

  const extent = (axis: 'x' | 'y'): [number, number] => [
    Math.min(...points.map((point) => point[axis])),
    Math.max(...points.map((point) => point[axis])),
  ];
  const [[left, right], [bottom, top]] = [extent('x'), extent('y')];
  const grid = Array.from({ length: ROWS }, () => Array<string>(COLUMNS).fill(' '));
  for (const standing of ['dominated', 'tie', 'frontier'] as const) {
    for (const point of points.filter((each) => each.standing === standing)) {
      grid[Math.round(((top - point.y) / (top - bottom || 1)) * (ROWS - 1))][
        Math.round(((point.x - left) / (right - left || 1)) * (COLUMNS - 1))
      ] = MARKS[standing];
    }
  }
  const side = (row: number): string =>
    (row === 0 ? formatNumber(top) : row === ROWS - 1 ? formatNumber(bottom) : '').padStart(10);
  const lines = [
    `  ${resultInfo(y).label} against ${resultInfo(x).label}   ${MARKS.frontier} ${results[0] === y ? 'best' : 'frontier'}  ${MARKS.tie} tie  ${MARKS.dominated} beaten`,
    ...grid.map((cells, row) => `${side(row)} │${cells.join('')}`.trimEnd()),
    `${' '.repeat(11)}└${'─'.repeat(COLUMNS)}`,
    ' '.repeat(12) + formatNumber(left).padEnd(COLUMNS - formatNumber(right).length) + formatNumber(right),
  ];
  return { lines, results };
}
