import type { ComponentChildren, VNode } from 'preact';
import { useCapped } from '../controls/capped';
import { capitalized } from '../words';
import { LaneChart } from './lane-chart';
import type { Lane } from './lanes';
import type { Marks } from './marks';
import { panBy, zoomBy } from './navigation';
import { describeSpan } from './ticks';
import type { Viewport } from './viewport';

interface Props {
  lanes: Lane[];
  marks: Marks;
  viewport: Viewport;
  /** More controls, beside those for zoom. */
  children?: ComponentChildren;
  /** Takes the place of the hint, to say that exact steps are on their way or cannot be had. */
  status?: string;
}

/** Enough for all of a bandit's charts, which are mostly short, without burying the events under a wide file's. */
const LANES_AT_FIRST = { short: 14, tall: 8 };

/** Charts on one axis, with one zoom and one cursor. */
export function LaneStack({ lanes, marks, viewport, children, status }: Props): VNode {
  const mostlyShort = lanes.slice(1).every(({ minor }) => minor);
  const [shown, more] = useCapped(lanes, LANES_AT_FIRST[mostlyShort ? 'short' : 'tall']);
  const { span, extent, clock } = viewport;
  const zoomed = span !== extent;
  const control = (label: string, text: string, onClick: () => void, enabled = zoomed): VNode => (
    <button aria-label={label} title={label} aria-disabled={!enabled} onClick={onClick}>
      {text}
    </button>
  );
  const hint = (
    <p class="note hint">
      {capitalized(describeSpan(span, clock))}.{' '}
      {status ?? (zoomed ? 'Shift-drag pans; double-click shows all.' : 'Drag across a chart to zoom.')}
    </p>
  );
  return (
    <div class="lanes">
      <div class="toolbar sticky">
        {children || hint}
        <div class="segments zoom" role="group" aria-label="Zoom">
          {zoomed && control('Show all', 'All', () => viewport.zoomTo())}
          {zoomed && control('Pan left', '‹', () => panBy(viewport, -0.5))}
          {zoomed && control('Pan right', '›', () => panBy(viewport, 0.5))}
          {control('Zoom out', '−', () => zoomBy(viewport, 2))}
          {control('Zoom in', '+', () => zoomBy(viewport, 0.5), true)}
        </div>
      </div>
      {children && hint}
      {shown.map((lane) => (
        <LaneChart key={lane.id} first={lane === lanes[0]} {...{ lane, marks, viewport }} />
      ))}
      {more}
    </div>
  );
}
