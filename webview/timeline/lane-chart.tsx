import type { ChartArea } from 'chart.js';
import type { VNode } from 'preact';
import { useCallback, useMemo, useState } from 'preact/hooks';
import { countOf, formatNumber, formatShare } from '../../src/results/format';
import { ChartFigure } from '../charts/chart-figure';
import { Swatch, type LegendItem, type Mark } from '../charts/legend';
import type { Palette } from '../charts/palette';
import { useCursor } from './cursor';
import { laneDrawing } from './lane-drawing';
import type { Lane, Line } from './lanes';
import { isInside, markLegend, marksOn, type Marks } from './marks';
import { navigate } from './navigation';
import { mergeFactor, nearestIndex, pointsIn, type TimePoint } from './points';
import { describePlace, describeSpan } from './ticks';
import type { Viewport } from './viewport';

interface Props {
  lane: Lane;
  marks: Marks;
  viewport: Viewport;
  /** Whether this chart explains the marks and the resolution, for those around it. */
  first: boolean;
}

const LINE_MARKS: Record<Line['style'], Mark> = {
  plain: 'line',
  band: 'line',
  peak: 'line',
  dashed: 'dashed',
  stacked: 'area',
};

export function LaneChart({ lane, marks: allMarks, viewport, first }: Props): VNode {
  const { span } = viewport;
  const [cursor, setCursor] = useCursor();
  const [area, setArea] = useState<ChartArea>();
  const points = useMemo(() => lane.lines.map(({ values }) => pointsIn(values, span)), [lane, span]);
  const marks = useMemo(() => marksOn(lane, allMarks), [lane, allMarks]);
  const draw = useCallback(
    (palette: Palette) => laneDrawing(lane, points, marks, viewport, palette),
    [lane, points, marks, viewport],
  );
  const description = useMemo(() => describeLane(lane, points, marks, viewport), [lane, points, marks, viewport]);
  const { axis } = lane.lines[0].values;
  const bucketSteps = axis.bucketSteps * mergeFactor(axis, span);

  const step = viewport.clock.utc ? 'row' : 'step';
  const active = cursor?.lane === lane.id;
  const at =
    area && cursor && isInside(span, cursor.x)
      ? { x: cursor.x, area, nearest: points.map((line) => line.at(nearestIndex(line, cursor.x))) }
      : undefined;

  // In the caption, values hide none of the data.
  const readout = (
    <div class="readout" aria-live={active && cursor.byKeyboard ? 'polite' : 'off'} aria-atomic="true">
      {at?.nearest[0] && <span class="spoken">{describePlace(at.nearest[0], viewport.clock)}</span>}
      {at?.nearest.map((point, index) => (
        <p>
          <Swatch color={lane.lines[index].color} mark={LINE_MARKS[lane.lines[index].style]} />
          <span class="spoken">{lane.lines[index].label}</span>
          <b>{formatValue(lane, heightOf(lane.lines[index], point))}</b>
        </p>
      ))}
    </div>
  );

  function point({ offsetX }: PointerEvent): void {
    if (!area) return;
    const x = span.min + ((offsetX - area.left) / area.width) * (span.max - span.min);
    setCursor(isInside(span, x) ? { x, lane: lane.id } : undefined);
  }

  return (
    <ChartFigure
      title={lane.title}
      note={[lane.note, first && (bucketSteps === 1 ? `every ${step}` : `${countOf(bucketSteps, step)} a point`)]
        .filter(Boolean)
        .join(' · ')}
      description={description}
      legend={[...lineLegend(lane), ...(first ? markLegend(marks) : [])]}
      size={lane.minor ? 'short' : 'medium'}
      draw={draw}
      bucketSteps={bucketSteps}
      onLayout={setArea}
      readout={readout}
      canvas={{
        tabIndex: 0,
        'aria-describedby': 'chart-keys',
        onPointerMove: point,
        onPointerLeave: () => setCursor(),
        onBlur: () => setCursor(),
        onDblClick: () => viewport.zoomTo(),
        onKeyDown: (event) =>
          navigate(event, viewport, points[0], cursor?.x, (x) => setCursor({ x, lane: lane.id, byKeyboard: true })),
      }}
    >
      {at && <CursorLine {...at} active={active} viewport={viewport} />}
    </ChartFigure>
  );
}

interface CursorProps {
  x: number;
  area: ChartArea;
  nearest: (TimePoint | undefined)[];
  /** Only the chart that has the pointer names the place. */
  active: boolean;
  viewport: Viewport;
}

function CursorLine({ x, area, nearest, active, viewport: { span, clock } }: CursorProps): VNode {
  const share = (x - span.min) / (span.max - span.min);
  return (
    <div class="cursor" style={{ left: area.left + share * area.width, top: area.top, height: area.height }}>
      {active && nearest[0] && <p style={{ translate: `${-100 * share}%` }}>{describePlace(nearest[0], clock)}</p>}
    </div>
  );
}

function heightOf({ style }: Line, point?: TimePoint): number {
  return (style === 'peak' ? point?.high : point?.y) ?? NaN;
}

function formatValue({ percent }: Lane, value: number): string {
  if (!Number.isFinite(value)) return 'none';
  return percent ? formatShare(value) : formatNumber(value, 4);
}

function lineLegend({ lines, limits }: Lane): LegendItem[] {
  const named = lines.length > 1 ? lines : [];
  return [
    ...named.map(({ label, color, style }): LegendItem => ({ label, color, mark: LINE_MARKS[style] })),
    ...(limits?.values.filter(Number.isFinite) ?? []).map((value): LegendItem => ({
      label: `${limits!.name} ${formatNumber(value)}`,
      color: 'alarm',
      mark: 'dashed',
    })),
  ];
}

function describeLane(
  lane: Lane,
  points: TimePoint[][],
  { alarms, changes }: Marks,
  { span, clock }: Viewport,
): string {
  const lines = lane.lines.map((line, index) => {
    const heights = points[index].map((point) => heightOf(line, point)).filter(Number.isFinite);
    if (heights.length === 0) return `${line.label}: no data`;
    const [start, end, least, most] = [heights[0], heights.at(-1)!, Math.min(...heights), Math.max(...heights)].map(
      (value) => formatValue(lane, value),
    );
    return `${line.label}: starts at ${start}, ends at ${end}, ranges from ${least} to ${most}`;
  });
  const limits = lane.limits?.values.map((value) => `${lane.limits!.name} ${formatNumber(value)}`) ?? [];
  const counts = [
    changes.length > 0 && countOf(changes.length, 'true change'),
    lane.alarms && countOf(alarms.length, 'alarm'),
  ];
  return [`${lane.title}, ${describeSpan(span, clock)}`, ...lines, ...limits, ...counts].filter(Boolean).join('. ');
}
