import type { VNode } from 'preact';
import type { PanelState } from '../../src/protocol';
import { formatSteps } from '../../src/results/format';
import type { Progress } from '../../src/results/series';
import { Action } from '../controls/buttons';
import { Banner } from '../controls/parts';

export type RunState = Extract<PanelState, { status: 'running' | 'done' | 'stale' | 'cancelled' }>;

const PHASES: Record<Progress['phase'], string> = {
  reading: 'Reading files',
  calibrating: 'Calibrating thresholds',
  running: 'Running',
};

/** Where the run stands, and what to do next. */
export function Notice({ state }: { state: RunState }): VNode | null {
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
    remainingMs >= 2000 && `about ${formatSteps(1, remainingMs)} left`,
    partial && 'figures are still settling',
  ];
  return (
    <div class="running">
      {/* The ring repaints every frame, which would take time from the run once the bar can show that it is alive. */}
      {!progress?.fraction && <vscode-progress-ring aria-hidden="true" />}
      <p>
        {phase} <span class="note">{facts.filter(Boolean).join(' · ')}</span>
      </p>
      <progress aria-label={phase} value={progress?.fraction ?? 0} />
    </div>
  );
}
