import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatNumber } from '../../src/results/format';
import type { VariantResult } from '../../src/results/result';
import type { Axis, Curves, RunView, Trace } from '../../src/results/series';
import { useChoices } from '../choices';
import { Section } from '../controls/section';
import { Events } from '../timeline/events';
import { describeFetch, useDetail, useFetched, type Fetched, type TraceSource } from '../timeline/fetching';
import { LaneStack } from '../timeline/lane-stack';
import { lanesOf, seriesOf, type Lane } from '../timeline/lanes';
import { changesIn, marksOf, type Marks, type TraceEvent } from '../timeline/marks';
import { bucketsIn, type Span } from '../timeline/scale';
import { useViewport } from '../timeline/viewport';
import { ReplicatePicker } from './replicate-picker';

interface Props {
  view: RunView;
  variant: number;
  replicate: number;
  /** Absent in a report, and until the run is done. */
  source?: TraceSource;
}

/** With fewer of their buckets in view, means are too coarse to read, and one replicate's exact steps take over. */
const FEWEST_MEAN_BUCKETS = 60;

/** The charts and events of one variant. */
export function RunTimeline(props: Props): VNode {
  const { view, variant, replicate, source } = props;
  // A list's empty places come through JSON as null.
  const [sent, curves] = [view.traces[variant] ?? undefined, view.curves[variant] ?? undefined];
  const wanted = (trace?: Trace): boolean => trace?.variant === variant && trace.replicate === replicate;
  const fetched = useFetched(source, () =>
    wanted(sent) ? undefined : { variant, replicate, from: 0, to: view.result.variants[variant].steps },
  );
  // Until another replicate arrives the last one stays, so that the page does not jump.
  const whole = wanted(sent) || fetched.trace?.variant !== variant ? sent : fetched.trace;
  const axis = whole ?? curves;
  if (axis) return <Charts {...props} {...{ axis, whole, curves, fetched }} />;
  return (
    <Section title="Over time">
      <p class="note">
        {describeFetch(fetched) ??
          'A large run holds charts for its first variants only. Run it in the editor to see this one.'}
      </p>
    </Section>
  );
}

interface ChartsProps extends Props {
  axis: Axis;
  /** The whole of the chosen replicate. */
  whole?: Trace;
  curves?: Curves;
  fetched: Fetched;
}

function Charts({ view, variant, replicate, source, axis, whole, curves, fetched }: ChartsProps): VNode {
  const result = view.result.variants[variant];
  const [choices] = useChoices();
  const viewport = useViewport(axis, result.stepMs);
  const { span } = viewport;
  const detail = useDetail(source, whole, span, span !== viewport.extent);
  const { trace } = detail;
  const [opened, setOpened] = useState<{ event?: TraceEvent; of?: Trace }>({});
  const selected = opened.of === whole ? opened.event : undefined;

  const mean =
    curves !== undefined &&
    (!trace || (choices.mean ?? (!source || span === viewport.extent || resolves(curves, span))));
  const replicateName =
    result.replicates > 1 ? `replicate ${formatNumber((trace?.replicate ?? replicate) + 1)}` : undefined;
  const lanes = useMemo(
    () => variantLanes(result, mean ? curves : undefined, trace, replicateName),
    [result, mean, curves, trace, replicateName],
  );
  const total = trace?.replicate === 0 ? Object.values(result.eventCounts).reduce((sum, n) => sum + n, 0) : undefined;
  const marks = useMemo((): Marks => {
    if (!trace) return { changes: changesIn(axis, result.changes, span), alarms: [], fallback: [] };
    const capped = trace === whole && trace.events.length < (total ?? 0);
    const of = [mean && replicateName, capped && `first ${formatNumber(trace.events.length)} events`];
    return { ...marksOf(trace, span, selected), of: of.filter(Boolean).join(', ') };
  }, [trace, whole, total, axis, result, span, selected, mean, replicateName]);

  return (
    <>
      <Section title="Over time">
        <LaneStack {...{ lanes, marks, viewport }} status={describeFetch(fetched) ?? describeFetch(detail)}>
          {result.replicates > 1 && (curves ?? source) && (
            <ReplicatePicker {...{ result, replicate }} mean={curves && mean} others={source !== undefined} />
          )}
        </LaneStack>
      </Section>
      {trace && (
        <Events
          {...{ trace, viewport, source, selected }}
          bounds={{ from: 0, to: result.steps }}
          select={(event) => setOpened({ event, of: whole })}
          note={replicateName}
          total={total}
        />
      )}
    </>
  );
}

function resolves(curves: Curves, span: Span): boolean {
  const [first, end] = bucketsIn(curves, span);
  return curves.bucketSteps === 1 || end - first >= FEWEST_MEAN_BUCKETS;
}

function variantLanes(result: VariantResult, curves?: Curves, trace?: Trace, replicateName?: string): Lane[] {
  const replicate = trace ? seriesOf(trace) : [];
  const lanes = lanesOf({
    shown: curves ? seriesOf(curves) : replicate,
    replicate,
    replicateNote: curves && replicateName,
    watched: new Map(Object.entries(result.detectors).map(([name, { metrics }]) => [name, metrics])),
    alarmed: new Set(result.events.flatMap((event) => (event.kind === 'alarm' ? event.metric : []))),
  });
  if (lanes.length > 0) lanes[0].note = curves ? `mean of ${formatNumber(result.replicates)}, 95% band` : replicateName;
  return lanes;
}
