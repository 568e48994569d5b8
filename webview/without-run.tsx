import type { VNode } from 'preact';
import type { Failure } from '../src/protocol';
import { Action } from './controls/buttons';
import { useCapped } from './controls/capped';
import { Banner, Header } from './controls/parts';
import { useHost } from './host';

export function EmptyPage(): VNode {
  return (
    <div class="empty">
      <h1>When the world shifts, how soon will you know?</h1>
      <p>
        Run a scenario to see whether its drift is caught, how late, with how many false alarms and at what cost. Or
        scan a CSV of your own metrics, with no scenario at all.
      </p>
      <div class="actions">
        <Action primary message={{ type: 'run' }}>
          Run Scenario
        </Action>
        <Action message={{ type: 'new-scenario' }}>New Scenario</Action>
        <Action message={{ type: 'scan' }}>Scan a File</Action>
      </div>
    </div>
  );
}

const FAILURES_AT_FIRST = 10;

export function FailedPage({ name, failures }: { name: string; failures: Failure[] }): VNode {
  const host = useHost();
  const [shown, more] = useCapped(failures, FAILURES_AT_FIRST);
  return (
    <>
      <Header title={name} subtitle="Not run">
        <Action primary message={{ type: 'run' }}>
          Run again
        </Action>
      </Header>
      <Banner tone="bad" title="The run failed.">
        Fix what is listed here, then run it again.
      </Banner>
      <ul class="failures">
        {shown.map(({ message, place }, index) => (
          <li>
            {place && (
              <button class="link" title={place.file} onClick={() => host?.post({ type: 'reveal-failure', index })}>
                {place.file.split(/[\\/]/).at(-1)}:{place.line}:{place.column}
              </button>
            )}
            <p>{message}</p>
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
