import type { Change } from '../../src/results/result';
import type { Axis, Trace } from '../../src/results/series';
import type { LegendItem } from '../charts/legend';
import { seriesOf, type Lane } from './lanes';
import { pointsIn, type TimePoint } from './points';
import { positionOf, type Span } from './scale';

export type TraceEvent = Trace['events'][number];

/** What happened in the visible part of one replicate, to be drawn over its charts. */
export interface Marks {
  changes: number[];
  alarms: { x: number; isFalse: boolean; detector: string; metrics: string[] }[];
  /** The share of each point's steps that a fallback served; empty when it served none. */
  fallback: TimePoint[];
  /** The event that the user opened, and where its detector puts the change. */
  selected?: { x: number; changeX?: number };
  /** Names the replicate, where the lines are means over all of them, and says when later events were not kept. */
  of?: string;
}

export function isInside({ min, max }: Span, x: number): boolean {
  return x >= min && x <= max;
}

export function changesIn(axis: Axis, changes: Change[], span: Span): number[] {
  return changes.map(({ step, time }) => positionOf(axis, step, time)).filter((x) => isInside(span, x));
}

export function marksOf(trace: Trace, span: Span, selected?: TraceEvent): Marks {
  const alarms = trace.events
    .filter((event) => event.kind === 'alarm')
    .map(({ step, time, isFalse = false, detector, metric, moved = [] }) => ({
      x: positionOf(trace, step, time),
      isFalse,
      detector,
      metrics: [metric, ...moved],
    }));
  const mode = seriesOf(trace).find(({ role }) => role === 'fallback');
  const fallback = mode ? pointsIn(mode.values, span) : [];
  return {
    changes: changesIn(trace, trace.changes, span),
    alarms: alarms.filter(({ x }) => isInside(span, x)),
    fallback: fallback.some(({ y }) => y > 0) ? fallback : [],
    selected: selected && {
      x: positionOf(trace, selected.step, selected.time),
      changeX: selected.kind === 'alarm' ? positionOf(trace, selected.changeStep, selected.changeTime) : undefined,
    },
  };
}

/** The marks that belong on one chart. */
export function marksOn({ alarms: wanted, showsFallback }: Lane, marks: Marks): Marks {
  const alarms = marks.alarms.filter(
    ({ detector, metrics }) =>
      wanted &&
      (wanted.detector ?? detector) === detector &&
      (wanted.metrics?.some((name) => metrics.includes(name)) ?? true),
  );
  return { ...marks, alarms, fallback: showsFallback ? marks.fallback : [] };
}

export function markLegend({ changes, alarms, fallback, selected, of }: Marks): LegendItem[] {
  const items: (LegendItem | false)[] = [
    changes.length > 0 && { label: 'true change', color: 'text', mark: 'rule' },
    alarms.some(({ isFalse }) => !isFalse) && { label: 'alarm', color: 'alarm', mark: 'alarm' },
    alarms.some(({ isFalse }) => isFalse) && { label: 'false alarm', color: 'alarm', mark: 'hollow-alarm' },
    fallback.length > 0 && { label: 'fallback', color: 'muted', mark: 'shade' },
  ];
  const legend = items.filter((item) => item !== false);
  if (of && (alarms.length > 0 || fallback.length > 0)) legend.at(-1)!.label += ` (${of})`;
  if (selected?.changeX !== undefined) legend.push({ label: 'estimated change', color: 'alarm', mark: 'rule' });
  return legend;
}
