import { stringify } from 'yaml';
import { folderWith } from '../support/cli';
import { output } from '../support/package';

/** The first replicate as the engine ran it. */
export function engineSteps(scenario: object) {
  const folder = folderWith({ 'a.drift.yaml': stringify(scenario) });
  return JSON.parse(output(folder, 'export', 'steps', 'a.drift.yaml', '--json', '--workers', '1'));
}

/** Events as the `events` column has them. */
export function eventsText(events): string {
  return events
    .map(({ kind, detector, guardrail }) => [kind, detector ?? guardrail].filter(Boolean).join(':'))
    .join(' ');
}
