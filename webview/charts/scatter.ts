import type { ChartDataset, PointStyle } from 'chart.js';
import type { Mark } from './legend';
import { axisStyle, BASE_OPTIONS, chartFont, DASH, tickLabel, type Drawing, type Scale } from './options';
import { faded, type ColorName, type Palette } from './palette';
import type { UncertainPoint } from './whiskers';

export interface ScatterPoint extends UncertainPoint {
  /** The tooltip's lines. */
  text: string[];
  mark?: Extract<Mark, 'dot' | 'ring' | 'cross'>;
  emphasis?: boolean;
  onClick?(): void;
}

export interface ScatterSeries {
  color: ColorName;
  joined?: 'line' | 'dashed';
  points: ScatterPoint[];
}

export interface ScatterAxis {
  title: string;
  logarithmic?: boolean;
  /** For values that are not numbers: the names of 0, 1, 2 and so on. */
  categories?: string[];
  format?(value: number): string;
}

const CATEGORY_CHARACTERS = 16;

/** Whether values span so many times their smallest that a linear axis would crowd most of them together. */
export function spansDecades(values: number[], ratio = 30): boolean {
  const least = Math.min(...values);
  return least > 0 && Math.max(...values) / least >= ratio;
}

/** Results against one another, with their intervals. */
export function scatterDrawing(series: ScatterSeries[], x: ScatterAxis, y: ScatterAxis, palette: Palette): Drawing {
  const all = series.flatMap(({ points }) => points);
  const font = chartFont(palette);
  return {
    data: { datasets: series.map((one) => dataset(one, palette, all.length > 150 ? 2.5 : 4)) },
    options: {
      ...BASE_OPTIONS,
      layout: { padding: { top: 6, right: 8 } },
      interaction: { mode: 'nearest', intersect: true },
      onClick: (_event, [hit]) => hit && series[hit.datasetIndex].points[hit.index].onClick?.(),
      scales: {
        x: scale(
          x,
          all.flatMap((point) => point.xInterval ?? point.x),
          palette,
        ),
        y: scale(
          y,
          all.flatMap((point) => point.yInterval ?? point.y),
          palette,
        ),
      },
      plugins: {
        tooltip: {
          displayColors: false,
          backgroundColor: palette.paper,
          borderColor: palette.muted,
          borderWidth: 1,
          bodyColor: palette.text,
          bodyFont: font,
          filter: (_item, index) => index < 3,
          callbacks: { title: () => '', label: ({ raw }) => (raw as ScatterPoint).text },
        },
      },
    },
  };
}

function dataset(
  { color, joined, points }: ScatterSeries,
  palette: Palette,
  radius: number,
): ChartDataset<'line', ScatterPoint[]> {
  const radii = points.map(({ mark, emphasis }) => (mark ? radius + (emphasis ? 2.5 : 0) : 0));
  return {
    data: points,
    showLine: joined !== undefined,
    clip: false,
    borderColor: faded(palette[color], 0.8),
    borderDash: joined === 'dashed' ? DASH : [],
    pointStyle: points.map(({ mark }): PointStyle => (mark === 'cross' ? 'crossRot' : 'circle')),
    pointRadius: radii,
    pointHoverRadius: radii.map((size) => size + 1),
    pointHitRadius: 6,
    pointBorderWidth: 1.5,
    pointBorderColor: palette[color],
    pointBackgroundColor: points.map(({ mark }) => (mark === 'dot' ? palette[color] : palette.paper)),
  };
}

function scale(axis: ScatterAxis, values: number[], palette: Palette): Scale {
  const style = axisStyle(palette);
  const common = { ...style, title: { display: true, text: axis.title, color: palette.muted, font: style.ticks.font } };
  const { categories } = axis;
  const callback = (value: string | number, _index: number, ticks: { value: number }[]): string =>
    categories?.[Number(value)]?.slice(0, CATEGORY_CHARACTERS) ??
    axis.format?.(Number(value)) ??
    tickLabel(Number(value), ticks);
  const ticks = { ...style.ticks, callback, autoSkipPadding: 14 };
  if (categories) {
    return {
      ...common,
      type: 'linear',
      min: -0.5,
      max: categories.length - 0.5,
      ticks,
      afterBuildTicks: (built) => void (built.ticks = categories.map((_name, value) => ({ value }))),
    };
  }
  const positive = values.filter((value) => value > 0);
  if (axis.logarithmic && positive.length > 0) {
    const [min, max] = [Math.min(...positive) / 1.25, Math.max(...positive) * 1.25];
    return {
      ...common,
      type: 'logarithmic',
      min,
      max,
      ticks,
      afterBuildTicks: (built) => void (built.ticks = logTicks(min, max)),
    };
  }
  return {
    ...common,
    type: 'linear',
    suggestedMin: Math.min(...values),
    suggestedMax: Math.max(...values),
    ticks: { ...ticks, maxTicksLimit: 7 },
  };
}

function logTicks(min: number, max: number): { value: number }[] {
  const factors = max / min > 1000 ? [1] : max / min > 100 ? [1, 3] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(min)); 10 ** power <= max; power++) {
    for (const factor of factors) ticks.push({ value: Number(`${factor}e${power}`) });
  }
  return ticks.filter(({ value }) => value >= min && value <= max);
}
