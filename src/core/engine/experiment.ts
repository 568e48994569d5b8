import type { BanditLayout, EnvironmentSpec } from '../bandit/bandit-layout';
import { meanTraffic, SLICES } from '../bandit/traffic';
import { definitionOf, type Component, type Spec } from '../component';
import { detectors } from '../detectors';
import type { DriftEntry } from '../drift/drift';
import { guardrails } from '../guardrails';
import type { OnAlarm } from '../monitor/on-alarm';
import { seriesOf, type DetectorSpec } from '../monitor/watcher';
import { policies } from '../policies';
import type { RandomStreams } from '../random';
import type { Survey } from '../replay/replay';
import type { ReplayParams } from '../replay/replay-params';
import type { Stream } from '../streams/stream-source';
import type { Table } from '../table';
import type { Column } from './columns';
import type { Layout } from './layout';
import type { Source } from './source';

/** One variant of a scenario, checked, with defaults filled in and durations in steps. Plain data. */
export interface Experiment {
  seed: number | string;
  steps: number;
  replicates: number;
  stepMs?: number;
  environment?: EnvironmentSpec;
  policy?: Spec;
  onAlarm?: OnAlarm;
  stream?: Stream;
  data?: Spec & ReplayParams;
  drift: DriftEntry[];
  detectors: Record<string, DetectorSpec>;
  guardrails: Record<string, Spec>;
  layout: Layout;
  /** With `data`, once it has been read. */
  survey?: Survey;
}

/** What a simulation needs from outside the core. */
export interface Supplies {
  /** The rows of `data`. */
  table?: Table;
  /** The definition of a component of type `module`. */
  module?(spec: Spec): Component;
  /** Fills the metrics in place of the experiment's own stream or data. */
  source?(row: Float64Array, streams: RandomStreams): Source;
}

export const MODULE_TYPE = 'module';

export function definitionFor<Definition extends Component>(
  definitions: readonly Definition[],
  spec: Spec,
  supplies: Supplies,
): Definition {
  return spec.type === MODULE_TYPE ? (supplies.module!(spec) as Definition) : definitionOf(definitions, spec);
}

/** The same world with no change in it, and nobody responding to alarms. */
export function withoutChange(experiment: Experiment): Experiment {
  return { ...experiment, drift: [], onAlarm: undefined };
}

/** The row that each step fills. */
export function rowColumns({ layout, environment, detectors: watchers, guardrails: guards }: Experiment): Column[] {
  const truth: Column[] = [
    { name: 'expected', role: 'truth' },
    { name: 'best', role: 'truth' },
    { name: 'fallback', role: 'fallback' },
  ];
  return [
    ...layout.metrics,
    ...(environment ? truth : []),
    ...Object.entries(watchers).map(([name, { threshold = 0 }]): Column => ({
      name,
      role: 'evidence',
      limits: [threshold],
    })),
    ...Object.entries(guards).map(([name, spec]): Column => {
      const { min, max } = definitionOf(guardrails, spec).limit(spec);
      return { name, role: 'guardrail', limits: [min, max].filter((limit) => limit !== undefined) };
    }),
  ];
}

/**
 * A rough cost of one step, in units of about 50 ns. It sizes tasks and calibration,
 * so it must depend on the experiment alone and never on the clock.
 */
export function stepCost({ environment, policy, layout, detectors: watchers }: Experiment): number {
  const costOf = (definitions: readonly Component[], spec: Spec): number =>
    definitions.find(({ type }) => type === spec.type)?.cost ?? 1;
  let detecting = 0;
  for (const spec of Object.values(watchers)) {
    for (const { length } of seriesOf(spec, layout.metrics))
      detecting += length * (costOf(detectors, spec) + length / 20);
  }
  if (environment === undefined) return 0.5 + layout.metrics.length / 4 + detecting;
  const slices = Math.min(SLICES, Math.max(1, meanTraffic(environment)));
  const choosing = (layout.arms.length * (1 + (layout as BanditLayout).features ** 2 / 25)) / 3;
  return detecting + slices * (1 + costOf(policies, policy!) + choosing);
}
