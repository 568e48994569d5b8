import { definitionOf } from '../core/component';
import { warmupOf } from '../core/detectors/warmup';
import { onsetRange } from '../core/drift/drift';
import { MODULE_TYPE, type Experiment } from '../core/engine/experiment';
import { guardrails } from '../core/guardrails';
import { outcomeFields, pathOf } from '../core/recording/outcomes';
import { error, unknownName, warning, type Problem } from '../core/problem';
import { metricNames } from './names';
import { SOURCE_KEYS } from './parse-scenario';
import type { Scenario } from './schema';
import type { Tree } from './tree';

const onKey = { onKey: true };
const removable = { onKey: true, fix: { kind: 'remove' } } as const;

/** Whether the sections that are written fit together. */
export function checkSections(raw: Tree): Problem[] {
  const [source, second] = SOURCE_KEYS.filter((key) => raw[key] !== undefined);
  if (source === undefined) {
    return [
      error(
        'no-source',
        [],
        'Nothing to run yet. Add an "environment" (a simulated bandit), a "stream" (synthetic metrics) or "data" (real metrics).',
      ),
    ];
  }
  if (second !== undefined) {
    return [
      error(
        'two-sources',
        [second],
        `A scenario has one source, and this one has "${source}" too. Remove one of them.`,
        removable,
      ),
    ];
  }
  if (source !== 'environment') {
    return ['policy', 'onAlarm', 'incidentsPerYear']
      .filter((key) => raw[key] !== undefined)
      .map((key) =>
        error(
          'needs-environment',
          [key],
          `"${key}" needs an "environment" to act on, and this scenario has "${source}". Remove it.`,
          removable,
        ),
      );
  }
  if (raw.policy !== undefined) return [];
  const message = 'An environment needs a "policy" to serve its traffic. Add one, such as policy: { type: thompson }.';
  return [error('missing-key', [], message, { fix: { kind: 'add', key: 'policy', value: { type: 'thompson' } } })];
}

export function checkDetectors(experiment: Experiment): Problem[] {
  const { detectors, drift, steps, data } = experiment;
  const firstDrift = Math.min(...drift.map((entry) => onsetRange(entry, steps, data !== undefined).to));
  return Object.entries(detectors).flatMap(([name, spec]): Problem[] => {
    const path = ['detectors', name];
    if (spec.threshold !== undefined && spec.falseAlarmEvery !== undefined) {
      const message = 'A budget is there to find the threshold. Keep "falseAlarmEvery" or "threshold", not both.';
      return [error('threshold-and-budget', [...path, 'threshold'], message, removable)];
    }
    if (new Set(spec.metrics).size < (spec.metrics?.length ?? 0)) {
      return [
        warning(
          'repeated-metric',
          [...path, 'metrics'],
          'A metric is listed twice, which adds nothing. List each once.',
        ),
      ];
    }
    const warmup = 'warmup' in spec || spec.type !== MODULE_TYPE ? warmupOf(spec) : 0;
    if (warmup >= steps) {
      return [
        warning(
          'all-warmup',
          path,
          `"${name}" can never alarm: it warms up for ${warmup} steps, and there are ${steps}. Lower its "warmup".`,
          onKey,
        ),
      ];
    }
    if (firstDrift >= warmup || (data !== undefined && !Number.isFinite(steps))) return [];
    const message = `The drift at step ${firstDrift} falls within the ${warmup} steps in which "${name}" learns what is normal. Move the drift, or lower "warmup".`;
    return [warning('drift-in-warmup', path, message, onKey)];
  });
}

export function checkGuardrails({ guardrails: specs, layout }: Experiment): Problem[] {
  const names = metricNames(layout.metrics);
  return Object.entries(specs).flatMap(([name, spec]) => {
    const lacking = definitionOf(guardrails, spec)
      .limit(spec)
      .metrics.filter((metric) => !names.includes(metric));
    if (lacking.length === 0 || spec.metric !== undefined) return [];
    const message = `${spec.type} needs the "templates" environment, or a metric called ${lacking.map((metric) => `"${metric}"`).join(' and one called ')}. For any other metric, use an "slo".`;
    return [error('needs-metric', ['guardrails', name, 'type'], message)];
  });
}

export function checkResponse(scenario: Scenario, { stepMs }: Experiment): Problem[] {
  const { onAlarm, incidentsPerYear, drift } = scenario;
  if (incidentsPerYear === undefined || stepMs !== undefined || onAlarm === undefined || drift.length === 0) return [];
  return [
    error(
      'no-step-length',
      ['incidentsPerYear'],
      'To count in years, steps need a length. Add "stepEvery: 5m" or the like.',
      onKey,
    ),
  ];
}

/** The result paths that `expect` may name. */
export function expectablePaths(experiment: Experiment, hasMoney: boolean): string[] {
  const extra = ['delay90', 'threshold', ...(experiment.data?.changes ? ['precision', 'recall'] : [])];
  return [
    ...outcomeFields(experiment)
      .map(pathOf)
      .filter((path) => !path.startsWith('basis.') && !path.endsWith('.chance.chargedDelay')),
    ...Object.keys(experiment.detectors).flatMap((name) => extra.map((key) => `detectors.${name}.${key}`)),
    ...(hasMoney
      ? ['savedPerIncident', 'costPerFalseAlarm', 'falseAlarmsPerYear', 'netPerYear'].map((key) => `money.${key}`)
      : []),
  ];
}

export function checkExpect({ expect, incidentsPerYear }: Scenario, experiment: Experiment): Problem[] {
  if (Object.keys(expect).length === 0) return [];
  const paths = expectablePaths(experiment, incidentsPerYear !== undefined);
  return Object.entries(expect).flatMap(([path, { min, max }]) => {
    const at = ['expect', path];
    if (!paths.includes(path)) return [unknownName('result', path, paths, at, true)];
    if (min === undefined && max === undefined)
      return [error('no-limit', at, 'This expects nothing. Add "min" or "max".')];
    return (min ?? -Infinity) > (max ?? Infinity)
      ? [error('empty-range', at, `"min" (${min}) is above "max" (${max}). Swap them.`)]
      : [];
  });
}
