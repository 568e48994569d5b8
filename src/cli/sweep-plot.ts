import { parseDuration } from '../core/duration';
import { unknownName } from '../core/problem';
import { formatNumber, formatShare, formatSteps } from '../results/format';
import { standingsOf, sweptText, type Standing } from '../results/frontier';
import { resultAt, resultInfo, resultPaths } from '../results/paths';
import type { VariantResult } from '../results/result';
import { UsageError } from './shell';

const [COLUMNS, ROWS] = [56, 12];
const MARKS = { frontier: '●', tie: '○', dominated: '·' };

export interface SweepPlot {
  lines: string[];
  /** Absent where no variant is better than another. */
  standings?: Map<VariantResult, Standing>;
  /** What to call those that no other beats. */
  best: string;
}

function sweptNumber(value: unknown): number {
  return typeof value === 'number' ? value : (parseDuration(String(value)) ?? NaN);
}

/** One result against the swept parameter, or against another result. By default, the first against the first. */
export function sweepPlot(
  variants: readonly VariantResult[],
  axes: string[] | undefined,
  keyPaths: string[],
): SweepPlot | undefined {
  const swept = Object.keys(variants[0].sweep);
  if (swept.length === 0 && axes === undefined) return undefined;
  if (swept.length === 0 && axes!.length < 2)
    throw new UsageError('--plot: This scenario sweeps nothing. Name two results, as in --plot deltaRank,reward.');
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
      throw new UsageError(`--plot: ${unknownName('result', path, choices, []).message}`);
  }
  const isParameter = swept.includes(x);
  const standings = standingsOf(variants, { x, y, isParameter });
  const best = isParameter ? 'best' : 'frontier';
  const points = variants
    .map((variant) => ({
      x: isParameter ? sweptNumber(variant.sweep[x]) : (resultAt(variant, x)?.mean ?? NaN),
      y: resultAt(variant, y)?.mean ?? NaN,
      standing: standings?.get(variant) ?? 'frontier',
    }))
    .filter((point) => Number.isFinite(point.x + point.y));
  if (points.length < 2) return { lines: [], standings, best };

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
  const tick = (path: string, value: number): string => {
    if (swept.includes(path))
      return sweptText(variants.find(({ sweep }) => sweptNumber(sweep[path]) === value)!.sweep[path]);
    const { unit } = resultInfo(path);
    const { stepMs } = variants[0];
    return unit === 'share' ? formatShare(value) : unit === 'steps' ? formatSteps(value, stepMs) : formatNumber(value);
  };
  const side = (row: number): string =>
    (row === 0 ? tick(y, top) : row === ROWS - 1 ? tick(y, bottom) : '').padStart(12);
  const legend = standings ? `   ${MARKS.frontier} ${best}  ${MARKS.tie} tie  ${MARKS.dominated} beaten` : '';
  const lines = [
    `  ${resultInfo(y).label} against ${resultInfo(x).label}${legend}`,
    ...grid.map((cells, row) => `${side(row)} │${cells.join('')}`.trimEnd()),
    `${' '.repeat(13)}└${'─'.repeat(COLUMNS)}`,
    ' '.repeat(14) + tick(x, left).padEnd(COLUMNS - tick(x, right).length) + tick(x, right),
  ];
  return { lines, standings, best };
}
