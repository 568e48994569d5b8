import type { Chart, ChartDataset } from 'chart.js';
import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import { axisStyle, BASE_OPTIONS, DASH, tickLabel, type Drawing, type Point, type Scale } from '../charts/options';
import { faded, type Palette } from '../charts/palette';
import type { Lane, Line } from './lanes';
import type { Marks } from './marks';
import type { TimePoint } from './points';
import { ticksIn, valueTicks } from './ticks';
import type { Viewport } from './viewport';

type Dataset = ChartDataset<'line', Point[]>;

/** The same for every lane, so that their plots line up. */
const PLOT_LEFT = 48;
const PLOT_RIGHT = 18;
const TICK_PIXELS = 62;
/** More vertical lines than these would hide the data. */
const MOST_ALARM_RULES = 6;
const MOST_CHANGE_RULES = 60;
/** With no more points than this, each is marked. */
const FEW_POINTS = 60;

export function laneDrawing(
  lane: Lane,
  points: TimePoint[][],
  marks: Marks,
  viewport: Viewport,
  palette: Palette,
): Drawing {
  const { extent, span, minWidth, zoomTo } = viewport;
  const follow = ({ chart }: { chart: Chart }): void => zoomTo({ min: chart.scales.x.min, max: chart.scales.x.max });
  const datasets = lane.lines.flatMap((line, index) =>
    lineDatasets(line, points[index], index, lane.lines.length, palette),
  );
  return {
    data: { datasets: [...datasets, ...markDatasets(marks, palette)] },
    options: {
      ...BASE_OPTIONS,
      normalized: true,
      // The cursor is drawn over the canvas by the page, so a moving pointer repaints nothing.
      events: [],
      layout: { autoPadding: false, padding: { top: 8, right: PLOT_RIGHT } },
      scales: {
        x: xScale(viewport, palette),
        y: yScale(lane, points, palette),
        marks: { axis: 'y', type: 'linear', display: false, min: 0, max: 1 },
      },
      plugins: {
        tooltip: { enabled: false },
        annotation: { annotations: rules(lane, marks, palette) },
        zoom: {
          limits: { x: { ...extent, minRange: minWidth } },
          pan: { enabled: true, mode: 'x', modifierKey: 'shift', onPan: follow },
          zoom: {
            mode: 'x',
            drag: {
              enabled: span.max - span.min > minWidth,
              threshold: 6,
              backgroundColor: faded(palette.series1, 0.2),
              drawTime: 'afterDatasetsDraw',
            },
            wheel: { enabled: true, modifierKey: 'ctrl', speed: 0.2 },
            pinch: { enabled: true },
            onZoom: follow,
          },
        },
      },
    },
  };
}

function lineDatasets(
  { color, style, values }: Line,
  points: TimePoint[],
  index: number,
  lines: number,
  palette: Palette,
): Dataset[] {
  const stroke = palette[color];
  const along = (key: 'low' | 'high'): Point[] => points.map((point) => ({ x: point.x, y: point[key] }));
  if (style === 'stacked') {
    const fill = index === 0 ? 'origin' : '-1';
    return [{ data: points, fill, backgroundColor: faded(stroke, 0.8), borderWidth: 0, stepped: 'middle' }];
  }
  const known = (i: number): boolean => Number.isFinite(points[i]?.y);
  const line: Dataset = {
    data: style === 'peak' ? along('high') : points,
    // A later line is drawn over an earlier one, so the expected reward is not lost in the noise of the reward.
    order: -index,
    borderColor: stroke,
    backgroundColor: stroke,
    borderDash: style === 'dashed' ? DASH : [],
    borderWidth: style === 'dashed' ? 1 : points.length > 400 ? 1 : 1.5,
    // A value between two gaps has no line to show it.
    pointRadius: points.map((_, i) =>
      style !== 'dashed' && (points.length <= FEW_POINTS || !(known(i - 1) || known(i + 1))) ? 1.5 : 0,
    ),
  };
  if (style !== 'band' || !points.some(({ low, high }) => high > low)) return [line];
  const backgroundColor = faded(stroke, values.spread === 'interval' && lines <= 2 ? 0.25 : 0.15);
  return [
    line,
    { data: along('low'), borderWidth: 0 },
    { data: along('high'), borderWidth: 0, fill: '-1', backgroundColor },
  ];
}

function markDatasets({ alarms, fallback }: Marks, palette: Palette): Dataset[] {
  const datasets: Dataset[] = [];
  if (fallback.length > 0) {
    datasets.push({
      data: fallback,
      yAxisID: 'marks',
      fill: 'origin',
      stepped: 'middle',
      borderWidth: 0,
      backgroundColor: faded(palette.muted, 0.17),
    });
  }
  if (alarms.length > 0) {
    datasets.push({
      data: alarms.map(({ x }) => ({ x, y: 1 })),
      yAxisID: 'marks',
      order: -Number.MAX_SAFE_INTEGER,
      clip: false,
      showLine: false,
      pointStyle: 'triangle',
      pointRotation: 180,
      pointRadius: 5,
      pointBorderColor: palette.alarm,
      pointBackgroundColor: alarms.map(({ isFalse }) => (isFalse ? palette.paper : palette.alarm)),
    });
  }
  return datasets;
}

function rules({ limits }: Lane, { changes, alarms, selected }: Marks, palette: Palette): AnnotationOptions[] {
  const rule = (
    scaleID: string,
    value: number,
    borderColor: string,
    borderDash: number[] = [],
    borderWidth = 1,
  ): AnnotationOptions => ({
    type: 'line',
    scaleID,
    value,
    borderColor,
    borderDash,
    borderWidth,
    adjustScaleRange: scaleID === 'y',
  });
  return [
    ...(limits?.values.filter(Number.isFinite) ?? []).map((limit) => rule('y', limit, palette.alarm, DASH)),
    ...changes.slice(0, MOST_CHANGE_RULES).map((x) => rule('x', x, palette.text, [4, 2])),
    ...(alarms.length <= MOST_ALARM_RULES ? alarms : []).map(({ x }) => rule('x', x, faded(palette.alarm, 0.55))),
    ...(selected ? [rule('x', selected.x, palette.alarm, [], 2)] : []),
    ...(Number.isFinite(selected?.changeX) ? [rule('x', selected!.changeX!, palette.alarm, [4, 2])] : []),
  ];
}

function xScale({ span, clock }: Viewport, palette: Palette): Scale {
  const style = axisStyle(palette);
  let labels = new Map<number, string>();
  return {
    ...style,
    ...span,
    type: 'linear',
    grid: { display: false, drawTicks: false },
    ticks: { ...style.ticks, autoSkip: false, callback: (value) => labels.get(Number(value)) },
    afterBuildTicks(scale) {
      const ticks = ticksIn(scale, Math.max(3, (scale.chart.width - PLOT_LEFT) / TICK_PIXELS), clock);
      labels = new Map(ticks.map(({ value, label }) => [value, label]));
      scale.ticks = ticks.map(({ value }) => ({ value }));
    },
    // Room for a label at either end would move the plot whenever a tick came near it.
    afterFit: (scale) => void (scale.paddingLeft = scale.paddingRight = 0),
  };
}

function yScale({ lines, limits, percent, minor }: Lane, points: TimePoint[][], palette: Palette): Scale {
  const style = axisStyle(palette);
  const stacked = lines[0].style === 'stacked';
  const all = points.flat();
  // The band around a share can reach past 0 and 100%, but the share cannot.
  const negative = limits?.values.some((limit) => limit < 0) || all.some(({ y, low }) => (percent ? y : low) < 0);
  const ceiling = percent && all.every(({ y }) => !(y > 1)) ? 1.02 : Infinity;
  // Rounding out to the next tick, as Chart.js does, would waste up to half of a short chart.
  const leaveRoom = (scale: { min: number; max: number }): void => {
    const room = 0.08 * (scale.max - scale.min);
    scale.min = Math.max(negative ? -Infinity : 0, scale.min - room);
    scale.max = Math.min(ceiling, scale.max + room);
  };
  return {
    ...style,
    ...(stacked ? { stacked, min: 0, max: 1 } : { bounds: 'data', afterDataLimits: leaveRoom }),
    type: 'linear',
    beginAtZero: limits?.name === 'threshold',
    ticks: {
      ...style.ticks,
      autoSkip: false,
      callback: (value, _index, ticks) =>
        percent ? `${tickLabel(100 * Number(value), ticks)}%` : tickLabel(Number(value), ticks),
    },
    afterBuildTicks: (scale) => void (scale.ticks = valueTicks(scale, minor ? 4.5 : 6)),
    afterFit: (scale) => void (scale.width = Math.max(PLOT_LEFT, scale.width)),
  };
}
