import type { VNode } from 'preact';
import { describeEvent, formatNumber } from '../../src/results/format';
import type { Trace } from '../../src/results/series';
import { Swatch, type LegendItem } from '../charts/legend';
import { useCapped } from '../controls/capped';
import { Section } from '../controls/section';
import { utc } from '../words';
import type { TraceSource } from './fetching';
import { isInside, type TraceEvent } from './marks';
import { RawRows } from './raw-rows';
import { positionOf } from './scale';
import { elapsed } from './ticks';
import type { Viewport } from './viewport';

interface Props {
  trace: Trace;
  /** The steps that exist. */
  bounds: { from: number; to: number };
  viewport: Viewport;
  source?: TraceSource;
  selected?: TraceEvent;
  select(event?: TraceEvent): void;
  note?: string;
  /** How many there were, where `trace` may hold only the first of them. */
  total?: number;
  newestFirst?: boolean;
}

const EVENTS_AT_FIRST = 8;
/** Kept on one line. */
const DATE = /(\d{4}-\d\d-\d\d \d\d:\d\d)/;

const ICONS: Record<TraceEvent['kind'], Omit<LegendItem, 'label'>> = {
  alarm: { color: 'alarm', mark: 'alarm' },
  breach: { color: 'alarm', mark: 'cross' },
  'breach-ended': { color: 'series3', mark: 'ring' },
  fallback: { color: 'muted', mark: 'area' },
  restored: { color: 'series3', mark: 'ring' },
  'no-arm-permitted': { color: 'alarm', mark: 'cross' },
  belief: { color: 'series5', mark: 'dot' },
};

/** The same for an event however often it is sent. */
function identity(event?: TraceEvent): string {
  return JSON.stringify(event);
}

export function Events({
  trace,
  bounds,
  viewport,
  source,
  selected,
  select,
  note,
  total = 0,
  newestFirst,
}: Props): VNode {
  const zoomed = viewport.span !== viewport.extent;
  const visible = trace.events.filter(
    ({ step, time }) => !zoomed || isInside(viewport.span, positionOf(trace, step, time)),
  );
  const [shown, more] = useCapped(newestFirst ? visible.toReversed() : visible, EVENTS_AT_FIRST);
  // An open event stays put while newer ones push it off the list.
  if (newestFirst && selected && !shown.some((event) => identity(event) === identity(selected))) shown.push(selected);
  const amount =
    !zoomed && total > visible.length
      ? `the first ${formatNumber(visible.length)} of ${formatNumber(total)}`
      : formatNumber(visible.length);
  const { stepMs } = viewport.clock;
  const hasRows = source !== undefined || trace.bucketSteps === 1;

  function zoomTo(event: TraceEvent, { currentTarget }: MouseEvent): void {
    const x = positionOf(trace, event.step, event.time);
    const steps = Math.max(100, 'changeStep' in event ? 2 * (event.step - event.changeStep) : 0);
    const reach = steps * viewport.stepWidth;
    viewport.zoomTo({ min: x - reach, max: x + reach });
    (currentTarget as Element).closest('main')!.querySelector('.lanes')?.scrollIntoView();
  }

  return (
    <Section title="Events" note={[amount + (zoomed ? ' in view' : ''), note].filter(Boolean).join(' · ')}>
      {shown.length === 0 && <p class="note">No alarm, breach or fallback{zoomed && ' in this stretch'}.</p>}
      <ol class="events">
        {shown.map((event) => {
          const open = identity(event) === identity(selected);
          const isFalse = event.kind === 'alarm' && event.isFalse;
          return (
            <li key={identity(event)}>
              <button class="event" aria-expanded={open} onClick={() => select(open ? undefined : event)}>
                <Swatch {...ICONS[event.kind]} {...(isFalse && { mark: 'hollow-alarm' })} />
                <span class="when">
                  {event.time ? utc(event.time) : `step ${formatNumber(event.step)}`}
                  {!event.time && stepMs && <small>{elapsed(event.step * stepMs)}</small>}
                </span>
                <span class="what">
                  {describeEvent(event)
                    .split(DATE)
                    .map((part, index) => (index % 2 ? <time>{part}</time> : part))}
                </span>
              </button>
              {open && (
                <div class="opened">
                  {hasRows && <RawRows {...{ event, trace, bounds, source }} />}
                  <button class="more" onClick={(click) => zoomTo(event, click)}>
                    Zoom to this event
                  </button>
                </div>
              )}
            </li>
          );
        })}
      </ol>
      {more}
    </Section>
  );
}
