import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { LIVE_WINDOW_MS, type LiveControl, type LiveView, type LiveWindow } from '../../src/protocol';
import { countOf, describeEvent, formatNumber } from '../../src/results/format';
import type { Trace } from '../../src/results/series';
import { useChoices } from '../choices';
import { Action } from '../controls/buttons';
import { Banner, Header } from '../controls/parts';
import { Segments, Select } from '../controls/pickers';
import { useHost } from '../host';
import { DataSection } from '../run/data-report';
import { Events } from '../timeline/events';
import { describeFetch, useDetail } from '../timeline/fetching';
import { LaneStack } from '../timeline/lane-stack';
import { lanesOf, seriesOf } from '../timeline/lanes';
import { marksOf, type TraceEvent } from '../timeline/marks';
import { useViewport } from '../timeline/viewport';
import { utc } from '../words';

const STATUS: Record<LiveView['status'], string> = {
  following: 'Live',
  paused: 'Paused',
  'no-data': 'No data',
  ended: 'Ended',
};
const WINDOW_LABELS: Record<LiveWindow, string> = { '1h': '1 h', '24h': '24 h', '7d': '7 days', all: 'All' };
const SPEEDS = [1, 10, 100, 1000, 10_000];
const MOST_BANNERS = 3;

export function LivePage({ name, live }: { name: string; live: LiveView }): VNode {
  const host = useHost();
  const { status, speed, trace } = live;
  const playing = speed !== undefined && status !== 'ended';
  const subtitle = (
    <>
      <span class={`pulse ${status}`}>{STATUS[status]}</span> · {speed === undefined ? 'real data' : 'simulation'}
      {trace && ` · ${countOf(trace.to, speed === undefined ? 'row' : 'step')}`}
    </>
  );
  return (
    <>
      <Header title={name} subtitle={subtitle}>
        {playing && (
          <>
            <Select
              label="Speed"
              options={[...new Set([...SPEEDS, speed])]
                .sort((a, b) => a - b)
                .map((value) => ({ value, label: `${formatNumber(value)} steps/s` }))}
              value={speed}
              onChange={(stepsPerSecond) => host?.post(control({ action: 'speed', stepsPerSecond }))}
            />
            <Action message={control({ action: status === 'paused' ? 'resume' : 'pause' })}>
              {status === 'paused' ? 'Resume' : 'Pause'}
            </Action>
          </>
        )}
        {status !== 'ended' && <Action message={control({ action: 'stop' })}>Stop</Action>}
      </Header>
      <Banners live={live} />
      {trace && trace.to > trace.from && <LiveTimeline live={live} whole={trace} />}
      {live.data && <DataSection report={live.data} />}
    </>
  );
}

function control(control: LiveControl): { type: 'live'; control: LiveControl } {
  return { type: 'live', control };
}

function Banners({
  live: { status, reason, trace, fallback, breaches, openAlarms, warnings },
}: {
  live: LiveView;
}): VNode {
  const since = ({ step, time }: TraceEvent): string => (time ? `${utc(time)} UTC` : `step ${formatNumber(step)}`);
  const several = (events: TraceEvent[], title: string): VNode[] =>
    events.slice(0, MOST_BANNERS).map((event, index) => (
      <Banner tone="bad" title={`${title} since ${since(event)}.`}>
        {describeEvent(event)}
        {index === MOST_BANNERS - 1 &&
          events.length > MOST_BANNERS &&
          ` (and ${formatNumber(events.length - MOST_BANNERS)} more)`}
      </Banner>
    ));
  const calm = status !== 'no-data' && !fallback && breaches.length + openAlarms.length === 0;
  return (
    <div class="banners">
      {status === 'no-data' && (
        <Banner tone="warning" title="No data.">
          {reason} This is not counted as drift, and watching goes on when rows arrive.
        </Banner>
      )}
      {status === 'ended' && (
        <Banner tone="info" title="Ended.">
          {reason} Use “Driftlab: Watch” to start again.
        </Banner>
      )}
      {fallback && (
        <Banner tone="warning" title={`Fallback serving since ${since(fallback)}.`}>
          Reason: {fallback.reason}
        </Banner>
      )}
      {several(breaches, 'Guardrail breached')}
      {several(openAlarms, 'Alarm open')}
      {warnings.slice(-MOST_BANNERS).map((warning) => (
        <Banner tone="warning" title="Warning.">
          {warning}
        </Banner>
      ))}
      {calm && status !== 'ended' && (
        <Banner tone={trace ? 'good' : 'info'} title={trace ? 'All quiet.' : 'Waiting for the first rows.'}>
          {trace && 'No open alarm, breach or fallback.'}
        </Banner>
      )}
    </div>
  );
}

function LiveTimeline({ live, whole }: { live: LiveView; whole: Trace }): VNode {
  const host = useHost();
  const [, choose] = useChoices();
  const viewport = useViewport(whole, live.stepMs);
  const { span } = viewport;
  // Rows that have arrived never change, so an answer holds for as long as the page does.
  const source = useMemo(() => host && { host, run: host }, [host]);
  const detail = useDetail(source, whole, span, span !== viewport.extent);
  const trace = detail.trace ?? whole;
  const [selected, select] = useState<TraceEvent>();
  const lanes = useMemo(() => {
    const series = seriesOf(trace);
    return lanesOf({ shown: series, replicate: series, watched: new Map(live.watched), alarmed: new Set() });
  }, [trace, live.watched]);
  const marks = useMemo(() => marksOf(trace, span, selected), [trace, span, selected]);

  function look(window: LiveWindow): void {
    choose({ zoom: undefined });
    host?.post(control({ action: 'window', window }));
  }

  const windows = (Object.keys(LIVE_WINDOW_MS) as LiveWindow[]).map((value) => ({
    value,
    label: WINDOW_LABELS[value],
  }));
  return (
    <>
      <LaneStack {...{ lanes, marks, viewport }} status={describeFetch(detail)}>
        {(whole.time ?? live.stepMs) && (
          <Segments label="Window" options={windows} value={live.window} onChange={look} />
        )}
      </LaneStack>
      <Events {...{ trace, viewport, source, selected, select }} bounds={{ from: 0, to: whole.to }} newestFirst />
    </>
  );
}
