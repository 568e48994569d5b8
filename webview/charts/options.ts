import type { ChartData, ChartOptions } from 'chart.js';
import { faded, type Palette } from './palette';

export interface Point {
  x: number;
  /** NaN is a gap. */
  y: number;
}

/** Every chart is a line chart over points; markers are lines that are not joined. */
export interface Drawing {
  data: ChartData<'line', Point[]>;
  options: ChartOptions<'line'>;
}

export type Scale = NonNullable<ChartOptions<'line'>['scales']>[string];

interface AxisStyle {
  border: { display: boolean };
  grid: { color: string; drawTicks: boolean };
  ticks: { color: string; font: ReturnType<typeof chartFont>; padding: number; maxRotation: number };
}

export const DASH = [5, 4];

/** Data arrives reduced and in order, so parsing and animation are off, as Chart.js's guide to speed advises. */
export const BASE_OPTIONS = {
  animation: false,
  parsing: false,
  maintainAspectRatio: false,
  elements: { point: { radius: 0 }, line: { borderWidth: 1.5, borderJoinStyle: 'round' } },
} satisfies ChartOptions<'line'>;

export function chartFont({ font }: Palette): { family: string; size: number } {
  return { family: font, size: 11 };
}

export function axisStyle(palette: Palette): AxisStyle {
  return {
    border: { display: false },
    grid: { color: faded(palette.text, 0.1), drawTicks: false },
    ticks: { color: palette.muted, font: chartFont(palette), padding: 6, maxRotation: 0 },
  };
}

const SHORT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });
const PLAIN = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 12 });

/** A label for one of `ticks`: short, unless that would make two of them read the same. */
export function tickLabel(value: number, ticks: readonly { value: number }[]): string {
  if (value !== 0 && Math.abs(value) < 1e-4) return Number(value.toPrecision(6)).toExponential();
  const distinct = new Set(ticks.map((tick) => SHORT.format(tick.value))).size === ticks.length;
  const large = ticks.some((tick) => Math.abs(tick.value) >= 1e4);
  return (distinct && large && Math.abs(value) >= 1e3 ? SHORT : PLAIN).format(value);
}
