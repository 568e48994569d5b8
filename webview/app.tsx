import type { VNode } from 'preact';
import type { PanelState } from '../src/protocol';
import { PaletteContext, useThemePalette } from './charts/palette';
import { ChoicesContext } from './choices';
import { useSavedChoices } from './saved-choices';
import { ComparePage } from './compare/compare-page';
import { HostContext, type Host } from './host';
import { LivePage } from './live/live-page';
import { RunPage } from './run/run-page';
import { SharedCursor } from './timeline/cursor';
import { KEYS_HELP } from './timeline/navigation';
import { EmptyPage, FailedPage } from './without-run';

export function App({ state, host }: { state: PanelState; host?: Host }): VNode {
  return (
    <HostContext.Provider value={host}>
      <PaletteContext.Provider value={useThemePalette()}>
        <ChoicesContext.Provider value={useSavedChoices(host)}>
          <SharedCursor>{pageFor(state)}</SharedCursor>
          <p id="chart-keys" hidden>
            {KEYS_HELP}
          </p>
        </ChoicesContext.Provider>
      </PaletteContext.Provider>
    </HostContext.Provider>
  );
}

function pageFor(state: PanelState): VNode {
  switch (state.status) {
    case 'empty':
      return <EmptyPage />;
    case 'failed':
      return <FailedPage {...state} />;
    case 'live':
      return <LivePage {...state} />;
    case 'compare':
      return <ComparePage {...state} />;
    default:
      return <RunPage state={state} />;
  }
}
