import { isDeepStrictEqual } from 'node:util';
import { definitionOf } from '../core/component';
import type { DriftPreview } from '../core/drift/preview';
import type { Experiment } from '../core/engine/experiment';
import { guardrails } from '../core/guardrails';
import { warning, type Path, type Problem } from '../core/problem';
import { valueAt, type Tree } from './tree';

export const NO_EFFECT = 'no-effect';

/** What is valid and yet does nothing, so that its writer would misread the result. `raw` has no defaults filled in. */
export function idleParts(raw: Tree, experiment: Experiment, previews: readonly DriftPreview[]): Problem[] {
  const { onAlarm, detectors, drift, steps } = experiment;
  const problems: Problem[] = [];
  const idle = (path: Path, message: string): void => {
    if (valueAt(raw, path) !== undefined) problems.push(warning(NO_EFFECT, path, message, { onKey: true }));
  };
  const guards = Object.entries(experiment.guardrails);
  if (Object.keys(detectors).length === 0 && !guards.some(([, { alarm }]) => alarm))
    idle(
      ['onAlarm'],
      'Nothing can raise an alarm, so this never acts. Add a detector, or an "slo" with "alarm: true".',
    );
  if (onAlarm?.fallback === undefined) {
    for (const key of ['restore', 'learnDuringFallback'])
      idle(['onAlarm', key], `"${key}" has no effect without a "fallback". Add one, or remove it.`);
  }
  if (onAlarm === undefined || drift.length === 0)
    idle(['incidentsPerYear'], 'This prices a response to a drift, so it needs both "onAlarm" and "drift". Add them.');
  for (const [name, spec] of guards) {
    const definition = definitionOf(guardrails, spec);
    const { window } = definition.limit(spec);
    if (window > steps && !(experiment.environment && definition.mask))
      idle(['guardrails', name], `Its window of ${window} steps never fills: there are ${steps}. Shorten "window".`);
  }
  previews.forEach(({ before, after }, index) => {
    if (isDeepStrictEqual(before, after))
      idle(['drift', index], 'This drift leaves every value as it was, and still counts as a change. Give it others.');
  });
  return problems;
}
