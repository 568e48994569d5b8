import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { ExportKind, PanelState } from '../../src/protocol';
import { countOf, formatNumber, formatSteps } from '../../src/results/format';
import type { Progress, RunView } from '../../src/results/series';
import { useChoices } from '../choices';
import { Action } from '../controls/buttons';
import { Banner, Header } from '../controls/parts';
import { Select } from '../controls/pickers';
import { useHost } from '../host';
import { SweepSection } from '../variants/sweep-section';
import { VariantTable } from '../variants/variant-table';
import { utc } from '../words';
import { AllResults } from './all-results';
import { Answer } from './answer';
import { DataSection } from './data-report';
import { Detectors } from './detectors';
import { Expectations, FailedExpectations } from './expectations';
import { Guardrails } from './guardrails';
import { MoneySection } from './money';
import { Ranking } from './ranking';
import { RunTimeline } from './run-timeline';

type RunState = Extract<PanelState, { status: 'running' | 'done' | 'stale' | 'cancelled' }>;

const EXPORTS: Record<ExportKind, string> = {
  report: 'HTML report',
  summary: 'Summary',
  outcomes: 'Each replicate',
  steps: 'Raw steps',
};
const PHASES: Record<Progress['phase'], string> = {
  reading: 'Reading the data',
  calibrating: 'Calibrating thresholds',
  running: 'Running',
};

export function RunPage({ state }: { state: RunState }): VNode {
  const host = useHost();
  const [choices] = useChoices();
  const [exporting, setExporting] = useState(false);
  const { status } = state;
  // The last results stay, dimmed, until a rerun has its own, so that the reader keeps their place on the page.
  const last = useRef<RunView>();
  const own = state.view?.result.variants.length ? state.view : undefined;
  const view = (last.current = own ?? (status === 'running' ? last.current : undefined));
  const finished = status === 'done' || status === 'stale';
  const variants = view?.result.variants ?? [];
  const variant = Math.max(
    0,
    variants.findIndex(({ label }) => label === choices.variant),
  );
  const replicate = finished && (choices.replicate ?? 0) < variants[variant]?.replicates ? (choices.replicate ?? 0) : 0;
  // A move of the progress bar leaves the results alone.
  const results = useMemo(
    () => view && <Results {...{ view, variant, replicate, finished }} />,
    [view, variant, replicate, finished],
  );

  return (
    <>
      <Header title={view?.result.name ?? state.name} subtitle={view ? describeRun(view, variant, state) : ''}>
        {status === 'running' && <Action message={{ type: 'cancel' }}>Cancel</Action>}
        {status === 'done' && <Action message={{ type: 'run' }}>Run again</Action>}
        {finished && host && (
          <button class="plain menu" aria-expanded={exporting} onClick={() => setExporting(!exporting)}>
            Export
          </button>
        )}
      </Header>
      {finished && exporting && (
        <div class="actions exports" role="group" aria-label="Export">
          {(Object.keys(EXPORTS) as ExportKind[]).map((what) => (
            <Action message={{ type: 'export', what, variant, replicate }}>{EXPORTS[what]}</Action>
          ))}
        </div>
      )}
      <Notice state={state} />
      <div class="results" aria-busy={view !== own}>
        {results}
      </div>
    </>
  );
}

function Notice({ state }: { state: RunState }): VNode | null {
  const again = (
    <Action primary message={{ type: 'run' }}>
      Run again
    </Action>
  );
  switch (state.status) {
    case 'running':
      return <Running progress={state.progress} partial={state.view !== undefined} />;
    case 'stale':
      return (
        <Banner tone="warning" title="Out of date." action={again}>
          The scenario or its data has changed since this run.
        </Banner>
      );
    case 'cancelled':
      return (
        <Banner tone="warning" title="Cancelled." action={again}>
          {state.view
            ? 'These results cover only the replicates that were done.'
            : 'Nothing had finished. Fewer steps or replicates make a run quicker.'}
        </Banner>
      );
    case 'done':
      if (!state.scan) return null;
      return (
        <Banner
          tone="info"
          title=""
          action={
            <Action primary message={{ type: 'save-scenario' }}>
              Save as Scenario
            </Action>
          }
        >
          Keep this as an alarm that you can tune, calibrate and watch.
        </Banner>
      );
  }
}

function Running({ progress, partial }: { progress?: Progress; partial: boolean }): VNode {
  const phase = progress ? PHASES[progress.phase] : 'Starting';
  const remainingMs = progress?.remainingMs ?? 0;
  const facts = [
    progress && `${Math.floor(100 * progress.fraction)}%`,
    remainingMs >= 2000 && `about ${formatSteps(remainingMs, 1)} left`,
    partial && 'figures are still settling',
  ];
  return (
    <div class="running">
      <vscode-progress-ring aria-hidden="true" />
      <p>
        {phase} <span class="note">{facts.filter(Boolean).join(' · ')}</span>
      </p>
      <progress aria-label={phase} value={progress?.fraction ?? 0} />
    </div>
  );
}

function describeRun({ result: { variants } }: RunView, variant: number, state: RunState): string {
  const { source, steps, replicates, seed } = variants[variant];
  const facts = [
    variants.length > 1 && `${formatNumber(variants.length)} variants`,
    countOf(steps, source === 'data' ? 'row' : 'step'),
    replicates > 1 && countOf(replicates, 'replicate'),
    source !== 'data' && `seed ${seed}`,
    'savedAt' in state && state.savedAt && `saved ${utc(state.savedAt).slice(0, 16)} UTC`,
  ];
  return facts.filter(Boolean).join(' · ');
}

function Results({
  view,
  variant,
  replicate,
  finished,
}: {
  view: RunView;
  variant: number;
  replicate: number;
  finished: boolean;
}): VNode {
  const host = useHost();
  const [, choose] = useChoices();
  const { variants } = view.result;
  const result = variants[variant];
  const source = useMemo(() => (host && finished ? { host, run: view } : undefined), [host, finished, view]);
  // Kept apart from the charts, so that a zoom does not build the tables again.
  const [above, below] = useMemo(
    () => [
      <>
        {finished && <FailedExpectations variants={variants} />}
        {variants.length > 1 && (
          <Select
            label="Variant"
            options={variants.map(({ label }) => ({ value: label, label }))}
            value={result.label}
            onChange={(label) => choose({ variant: label })}
          />
        )}
        <Answer result={result} variant={variant} />
        {result.money && <MoneySection money={result.money} variant={variant} />}
        {variants.length > 1 && <VariantTable variants={variants} chosen={variant} />}
        {variants.length > 1 && <SweepSection variants={variants} chosen={variant} />}
        {result.comparison && <Ranking comparison={result.comparison} stepMs={result.stepMs} variant={variant} />}
      </>,
      <>
        <Detectors result={result} variant={variant} />
        <Guardrails result={result} variant={variant} />
        {result.data && <DataSection report={result.data} lags={result.lags} stepMs={result.stepMs} />}
        <Expectations result={result} variant={variant} />
        <AllResults result={result} />
      </>,
    ],
    [variants, result, variant, finished, choose],
  );
  return (
    <>
      {above}
      <RunTimeline {...{ view, variant, replicate, source }} />
      {below}
    </>
  );
}
