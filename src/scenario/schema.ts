import * as z from 'zod';
import { componentUnion, duration, filePath, steps, type Component } from '../core/component';
import { detectors } from '../core/detectors';
import type { DetectorDefinition } from '../core/detectors/detector';
import { driftEntry } from '../core/drift/drift';
import { MODULE_TYPE } from '../core/engine/experiment';
import { environments } from '../core/environments';
import { environmentParams, named } from '../core/environments/environment';
import { guardrails } from '../core/guardrails';
import { LIMITS } from '../core/limits';
import { onAlarmSchema } from '../core/monitor/on-alarm';
import { metricParam, metricsParam, watcherParams } from '../core/monitor/watcher';
import { policies } from '../core/policies';
import { replayParams } from '../core/replay/replay-params';
import { streamMetrics } from '../core/streams';
import { dataSources } from '../sources';
import { alertTargets } from '../sources/alerts';

export const SCENARIO_VERSION = 1;
export const DEFAULT_STEPS = 3000;
export const DEFAULT_REPLICATES = 100;

const userModule: Component = {
  type: MODULE_TYPE,
  summary: 'Your own component, in TypeScript or JavaScript. Its parameters go beside `path`.',
  params: { path: filePath().describe('The file whose default export defines it, relative to this scenario.') },
  example: { path: './my-component.ts' },
  open: true,
};

function detectorParams({ type, multivariate }: Component & Pick<DetectorDefinition, 'multivariate'>): z.ZodRawShape {
  const watched =
    type === MODULE_TYPE ? { ...metricParam, ...metricsParam } : multivariate ? metricsParam : metricParam;
  return { ...watched, ...watcherParams };
}

function atMost<Item extends z.ZodType>(item: Item, most: number): z.ZodRecord<z.ZodString, Item> {
  return z
    .record(z.string(), item)
    .refine((items) => Object.keys(items).length <= most, `The limit is ${most}. Remove some.`);
}

export const dataSchema = componentUnion(dataSources, () => replayParams);

const limits = z.strictObject({
  min: z.number().optional().describe('Lowest mean that passes.'),
  max: z.number().optional().describe('Highest mean that passes.'),
});

/** What only the file as written may hold. */
export const gridParams = {
  variants: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .optional()
    .describe(
      'Other versions to compare with this one, each as dotted paths and their new values. ' +
        '`null` removes a value, and `*` matches every name.',
    ),
  sweep: z
    .record(z.string(), z.array(z.unknown()).min(1))
    .optional()
    .describe('Dotted paths, each with a list of values to try. Every combination is run with every variant.'),
};

/** A scenario, once its durations and times have become steps. */
export const scenarioSchema = z.strictObject({
  version: z.literal(SCENARIO_VERSION).default(SCENARIO_VERSION).describe('Version of the scenario format.'),
  name: z.union([z.string(), z.number()]).optional().describe('Title of the results. By default, the file’s name.'),
  seed: z.number().int().default(1).describe('The same seed gives the same results.'),
  steps: steps()
    .max(LIMITS.steps)
    .optional()
    .describe(`Length of a run. By default ${DEFAULT_STEPS}, or all the rows of real data.`),
  replicates: z
    .number()
    .int()
    .min(1)
    .max(LIMITS.replicates)
    .optional()
    .describe(
      `Runs with different luck, which give the intervals. By default ${DEFAULT_REPLICATES}, or 1 on real data with no drift.`,
    ),
  stepEvery: duration()
    .optional()
    .describe('How long a step lasts. Then any number of steps may be written as a duration.'),
  environment: componentUnion([...environments, userModule], () => environmentParams)
    .optional()
    .describe('A simulated bandit. It needs a `policy`.'),
  stream: z
    .strictObject({
      metrics: named(componentUnion(streamMetrics), LIMITS.metrics).describe('Metrics by name.'),
      correlation: z
        .array(z.array(z.number().min(-1).max(1)))
        .optional()
        .describe(
          'Correlation matrix, in the order of the metrics. For other than normal ones, that of a Gaussian copula.',
        ),
    })
    .optional()
    .describe('Synthetic metrics.'),
  data: dataSchema.optional().describe('Real metrics, from a file or a server.'),
  drift: z.array(driftEntry).max(1000).default([]).describe('How the world changes. On real data, changes to inject.'),
  policy: componentUnion([...policies, userModule])
    .optional()
    .describe('What serves traffic.'),
  detectors: atMost(componentUnion([...detectors, userModule], detectorParams), LIMITS.detectors)
    .default({})
    .describe('Drift detectors by name.'),
  guardrails: atMost(componentUnion(guardrails), LIMITS.detectors).default({}).describe('Guardrails by name.'),
  falseAlarmEvery: steps(10)
    .optional()
    .describe('One false-alarm budget, shared by the detectors that state neither their own nor a threshold.'),
  onAlarm: onAlarmSchema([...policies, userModule])
    .optional()
    .describe('The response to an alarm. Without it, alarms are only recorded.'),
  incidentsPerYear: z
    .number()
    .nonnegative()
    .optional()
    .describe('How often a drift like this one happens. The results then say what `onAlarm` is worth in a year.'),
  alerts: z
    .array(componentUnion(alertTargets))
    .default([])
    .describe('Where `watch` sends pages. A run never sends any.'),
  expect: z
    .record(z.string(), limits)
    .default({})
    .describe('Limits on results, by path, such as `regret` or `detectors.NAME.delay`. They hold for every variant.'),
  ...gridParams,
});

export type Scenario = z.output<typeof scenarioSchema>;
