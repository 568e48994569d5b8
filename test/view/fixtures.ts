import type { Column } from '../../src/core/engine/columns';
import type { DriftEvent } from '../../src/core/events';
import { NO_ESTIMATE } from '../../src/results/estimate';
import type { DetectorResult, Estimate, VariantResult } from '../../src/results/result';
import type { RunView, Trace } from '../../src/results/series';

/** A made-up run whose every value is a known function of the step and the replicate. */
export interface World {
  steps: number;
  columns: (Column & { at(step: number, replicate: number): number })[];
  events?: DriftEvent[];
  timeAt?(step: number): number;
}

const BUCKETS = 2000;
const ALWAYS_SUMMARISED = ['reward', 'regret', 'recovery', 'unrecovered'];

export function traceOf(world: World, { variant = 0, replicate = 0, from = 0, to = world.steps } = {}): Trace {
  const bucketSteps = Math.ceil((to - from) / BUCKETS);
  const starts = Array.from({ length: Math.ceil((to - from) / bucketSteps) }, (_, i) => from + i * bucketSteps);
  const series = world.columns.map(({ at, ...column }) => {
    const buckets = starts.map((start) =>
      Array.from({ length: Math.min(bucketSteps, to - start) }, (_, i) => at(start + i, replicate)),
    );
    return {
      ...column,
      mean: Float64Array.from(buckets, (values) => values.reduce((sum, value) => sum + value) / values.length),
      min: Float64Array.from(buckets, (values) => Math.min(...values)),
      max: Float64Array.from(buckets, (values) => Math.max(...values)),
    };
  });
  const events = (world.events ?? []).filter(({ step }) => step >= from && step < to);
  const time = world.timeAt && Float64Array.from(starts, world.timeAt);
  return { variant, replicate, from, to, bucketSteps, time, series, events, changes: [] };
}

export function estimate(mean: number, margin = 0): Estimate {
  return { mean, low: mean - margin, high: mean + margin, n: 20 };
}

export function detector(more: Partial<DetectorResult> = {}): DetectorResult {
  return {
    type: 'cusum',
    metrics: ['x'],
    threshold: 5,
    alarms: estimate(1),
    falseAlarms: estimate(0),
    delay: estimate(12, 1),
    missed: estimate(0),
    chargedDelay: estimate(12, 1),
    delay90: 20,
    falseAlarmShare: estimate(0),
    achieved: null,
    quietSteps: 1000,
    skipped: 0,
    ...more,
  };
}

export function variant(more: Partial<VariantResult> = {}): VariantResult {
  return {
    name: 'base',
    label: more.name ?? 'base',
    sweep: {},
    source: 'stream',
    seed: 1,
    steps: 100,
    replicates: 1,
    armShare: {},
    detectors: {},
    guardrails: {},
    changes: [],
    events: [],
    eventCounts: {},
    worstReplicate: 0,
    expectations: [],
    ...more,
    summary: { ...Object.fromEntries(ALWAYS_SUMMARISED.map((name) => [name, NO_ESTIMATE])), ...more.summary },
  };
}

/** Only the first variant comes with a trace, as in a large sweep. */
export function viewOf(world: World, variants: Partial<VariantResult>[] = [{}], name = 'Fixture'): RunView {
  const results = variants.map((more) => variant({ steps: world.steps, events: world.events ?? [], ...more }));
  return {
    result: { formatVersion: 1, name, variants: results },
    curves: results.map(() => undefined),
    traces: results.map((_, index) => (index === 0 ? traceOf(world) : undefined)),
  };
}

export function alarmAt(step: number, more: object = {}): DriftEvent {
  return {
    kind: 'alarm',
    step,
    detector: 'watcher',
    metric: 'x',
    direction: 'up',
    changeStep: step - 10,
    aspect: 'level',
    before: 1,
    after: 2,
    ...more,
  };
}
