import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { ExportKind } from '../../src/protocol';
import { countOf } from '../../src/results/format';
import type { RunView } from '../../src/results/series';
import { useChoices } from '../choices';
import { Action } from '../controls/buttons';
import { Header } from '../controls/parts';
import { useHost } from '../host';
import { utc } from '../words';
import { Notice, type RunState } from './notice';
import { Results } from './results';

const EXPORTS: Record<ExportKind, string> = {
  report: 'HTML report',
  summary: 'Summary',
  outcomes: 'Each replicate',
  steps: 'Raw steps',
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

function describeRun({ result: { variants } }: RunView, variant: number, state: RunState): string {
  const { source, steps, replicates, seed } = variants[variant];
  const facts = [
    variants.length > 1 && countOf(variants.length, 'variant'),
    countOf(steps, source === 'data' ? 'row' : 'step'),
    replicates > 1 && countOf(replicates, 'replicate'),
    source !== 'data' && `seed ${seed}`,
    'savedAt' in state && state.savedAt && `saved ${utc(state.savedAt).slice(0, 16)} UTC`,
  ];
  return facts.filter(Boolean).join(' · ');
}
