import { formatResult, formatShare } from '../../src/results/format';
import { lineOf, standingsOf, sweptText, type SweepAxes } from '../../src/results/frontier';
import { resultAt, resultInfo } from '../../src/results/paths';
import type { VariantResult } from '../../src/results/result';
import type { LegendItem } from '../charts/legend';
import { MAX_SERIES, seriesColor } from '../charts/palette';
import { spansDecades, type ScatterAxis, type ScatterPoint, type ScatterSeries } from '../charts/scatter';
import { resultTitle } from './cells';

export interface SweepPlot {
  x: ScatterAxis;
  y: ScatterAxis;
  series: ScatterSeries[];
  legend: LegendItem[];
  /** The variants on the frontier. */
  best: string[];
  /** How many variants lack one of the two values. */
  absent: number;
}

const MOST_LINES = 30;
const MOST_EVENLY_SPACED = 12;
const TIME_UNITS = Object.entries({ days: 86_400_000, hours: 3_600_000, minutes: 60_000, seconds: 1000 });
const MARKS = { frontier: 'dot', tie: 'ring', dominated: 'cross' } as const;

export function sweepPlot(
  variants: VariantResult[],
  axes: SweepAxes,
  chosen: number,
  choose: (label: string) => void,
): SweepPlot {
  const x = axes.isParameter ? parameterAxis(variants, axes.x) : resultAxis(variants, axes.x);
  const y = resultAxis(variants, axes.y);
  // The chart's title names the result in full, and the axis is too short for that.
  y.title = y.title.replace(/^.*: /, '');
  const standings = standingsOf(variants, axes);
  const words = {
    frontier: axes.isParameter ? 'best' : 'Pareto frontier',
    tie: 'tie within the interval',
    dominated: 'worse',
  };

  const groups = new Map<string, ScatterPoint[]>();
  variants.forEach((variant, index) => {
    const [across, up] = [x.place(variant), y.place(variant)];
    if (!across || !up) return;
    const standing = standings?.get(variant);
    const group = lineOf(variant, axes.isParameter ? axes.x : undefined);
    (groups.get(group) ?? groups.set(group, []).get(group)!).push({
      x: across.at,
      xInterval: across.interval,
      y: up.at,
      yInterval: up.interval,
      mark: MARKS[standing ?? 'frontier'],
      emphasis: index === chosen,
      text: [variant.label, across.text, up.text, standing && words[standing]].filter((line) => line !== undefined),
      onClick: () => choose(variant.label),
    });
  });

  // Past the colours that can be told apart, a legend would mislead, so all share one.
  const coloured = groups.size <= MAX_SERIES;
  const byX = (points: ScatterPoint[]): ScatterPoint[] => points.toSorted((a, b) => a.x - b.x);
  const series = [...groups.values()].map((points, index): ScatterSeries => ({
    color: seriesColor(coloured ? index : 0),
    joined: x.ordered && groups.size <= MOST_LINES ? 'line' : undefined,
    points: byX(points),
  }));
  const all = series.flatMap(({ points }) => points);
  const onFrontier = standings ? all.filter(({ mark }) => mark === MARKS.frontier) : [];
  const shown = !coloured && !series[0].joined ? [{ ...series[0], points: all }] : series;
  if (!axes.isParameter && onFrontier.length > 1) {
    shown.push({ color: 'muted', joined: 'dashed', points: byX(onFrontier).map(({ x, y }) => ({ x, y, text: [] })) });
  }
  const legend: LegendItem[] = [
    ...(coloured && groups.size > 1 ? [...groups.keys()] : []).map(
      (label, index) => ({ label, color: seriesColor(index), mark: 'area' }) as const,
    ),
    ...(['frontier', 'tie', 'dominated'] as const)
      .filter((standing) => standings && all.some(({ mark }) => mark === MARKS[standing]))
      .map((standing) => ({ label: words[standing], color: 'muted', mark: MARKS[standing] }) as const),
  ];
  return {
    x,
    y,
    series: shown,
    legend,
    best: onFrontier.map(({ text }) => text[0]),
    absent: variants.length - all.length,
  };
}

interface PlacingAxis extends ScatterAxis {
  /** Whether a line between its points means something. */
  ordered?: boolean;
  place(variant: VariantResult): { at: number; interval?: [number, number]; text?: string } | undefined;
}

/** The unit for an axis that reaches `longestMs`. None where that is NaN, as when steps have no duration. */
export function timeUnitFor(longestMs: number): [name?: string, ms?: number] {
  return TIME_UNITS.find(([, ms]) => longestMs >= 3 * ms) ?? [];
}

function resultAxis(variants: VariantResult[], path: string): PlacingAxis {
  const info = resultInfo(path);
  const longestMs = Math.max(
    ...variants.map((variant) => (resultAt(variant, path)?.mean ?? 0) * (variant.stepMs ?? NaN)),
  );
  const [unit, unitMs] = info.unit === 'steps' ? timeUnitFor(longestMs) : [];
  return {
    title: unit ? `${info.label} (${unit})` : resultTitle(info),
    logarithmic:
      info.unit === 'steps' && spansDecades(variants.flatMap((variant) => resultAt(variant, path)?.mean ?? [])),
    format: info.unit === 'share' ? formatShare : undefined,
    place(variant) {
      const estimate = resultAt(variant, path);
      if (!estimate?.n) return undefined;
      const scale = unitMs ? variant.stepMs! / unitMs : 1;
      const text = `${info.label}: ${formatResult(estimate, info, variant.stepMs)}`;
      return { at: scale * estimate.mean!, interval: [scale * estimate.low!, scale * estimate.high!], text };
    },
  };
}

function parameterAxis(variants: VariantResult[], path: string): PlacingAxis {
  const values = variants.map(({ sweep }) => sweep[path]).filter((value) => value !== undefined);
  const numeric = values.every((value) => typeof value === 'number');
  const distinct = [...new Set(values)];
  // A logarithmic axis has no place for zero, so a short list such as 0, 0.01, 0.1, 1 is spaced evenly instead.
  const evenly =
    numeric &&
    distinct.includes(0) &&
    distinct.length <= MOST_EVENLY_SPACED &&
    spansDecades(values.filter((value) => value !== 0));
  const listed = evenly ? values.toSorted((a, b) => a - b) : values;
  const categories = numeric && !evenly ? undefined : [...new Set(listed.map(sweptText))];
  return {
    title: path,
    categories,
    ordered: numeric,
    logarithmic: numeric && spansDecades(values),
    place: ({ sweep: { [path]: value } }) =>
      value === undefined ? undefined : { at: categories?.indexOf(sweptText(value)) ?? Number(value) },
  };
}
