import { definitionOf } from '../core/component';
import type { Column } from '../core/engine/columns';
import { MODULE_TYPE } from '../core/engine/experiment';
import { columnsNamed, type Layout } from '../core/engine/layout';
import { detectors } from '../core/detectors';
import { metricsOf, type DetectorSpec } from '../core/monitor/watcher';
import { error, unknownName, type Problem } from '../core/problem';
import { indexOfName } from '../sources/files/cells';
import { scenarioSchema, type Scenario } from './schema';
import { roleOf, walk } from './schema-walk';
import type { Tree } from './tree';

/** Each metric's name, and that of each of its series. */
export function metricNames(metrics: readonly Column[]): string[] {
  return [...new Set([...metrics.map(({ name, metric }) => metric ?? name), ...metrics.map(({ name }) => name)])];
}

export interface Known {
  arms: readonly string[];
  metrics: readonly string[];
  /** Real data: names match whatever their case and spaces. */
  loose: boolean;
  /** Only the start of the data was read, so a metric may have series not yet seen. */
  partial: boolean;
}

/** The name as the source spells it. */
export function matchMetric(name: string, { metrics, loose, partial }: Known): string | undefined {
  const found = metrics[loose ? indexOfName(metrics, name) : metrics.indexOf(name)];
  return found ?? (partial && metrics.some((metric) => name.startsWith(`${metric}.`)) ? name : undefined);
}

/** YAML reads the name in `arm: 1` as a number. */
export function namesAsText(raw: Tree): void {
  walk(scenarioSchema, raw, (schema, value) =>
    typeof value === 'number' && schema.type === 'string' && roleOf(schema) ? String(value) : undefined,
  );
}

/** Checks every arm and metric that `parts` names, and respells metrics as the source does. */
export function checkNames(parts: Partial<Scenario>, known: Known): Problem[] {
  const problems: Problem[] = [];
  walk(scenarioSchema, parts, (schema, value, path) => {
    const role = typeof value === 'string' ? roleOf(schema) : undefined;
    const name = value as string;
    if (role === 'arm' && !known.arms.includes(name)) problems.push(unknownName('arm', name, known.arms, path));
    if (role !== 'metric') return undefined;
    const match = matchMetric(name, known);
    if (match === undefined) problems.push(unknownName('metric', name, known.metrics, path));
    return match;
  });
  return problems;
}

/** Fills in what each detector watches, where it does not say. */
export function fillWatched(
  specs: Record<string, DetectorSpec>,
  names: readonly string[],
  isBandit: boolean,
): Problem[] {
  return Object.entries(specs).flatMap(([name, spec]) => {
    const path = ['detectors', name];
    if (spec.metric !== undefined || spec.metrics !== undefined) {
      return spec.metric !== undefined && spec.metrics !== undefined
        ? [
            error('metric-and-metrics', [...path, 'metric'], 'Give "metric" or "metrics", not both.', {
              onKey: true,
              fix: { kind: 'remove' },
            }),
          ]
        : [];
    }
    const multivariate = spec.type !== MODULE_TYPE && definitionOf(detectors, spec).multivariate;
    if (multivariate && !isBandit) spec.metrics = [...names];
    else if (!multivariate && (names.length === 1 || names.includes('reward')))
      spec.metric = names.length === 1 ? names[0] : 'reward';
    else {
      const [key, value] = multivariate ? ['metrics', names.slice(0, 3)] : ['metric', names[0]];
      const message = `"${name}" needs "${key}", to say what it watches. The metrics are: ${names.slice(0, 12).join(', ')}.`;
      return [error('missing-key', path, message, { onKey: true, fix: { kind: 'add', key, value } })];
    }
    return [];
  });
}

export function checkByArm(specs: Record<string, DetectorSpec>, { metrics }: Layout): Problem[] {
  return Object.entries(specs).flatMap(([name, spec]) => {
    if (spec.by === undefined) return [];
    const series = metricsOf(spec).map((metric) =>
      columnsNamed(metrics, metric, true)
        .map((column) => metrics[column].series)
        .join(),
    );
    if (series.every((labels) => labels !== '' && labels === series[0])) return [];
    const message =
      '"by: arm" needs a series for each arm. Use an environment, or data with "split" set to the arm’s column, or remove it.';
    return [error('no-arms', ['detectors', name, 'by'], message, { onKey: true, fix: { kind: 'remove' } })];
  });
}
