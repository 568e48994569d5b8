import type { DriftEvent } from '../core/events';
import type { Column } from '../core/engine/columns';
import type { Change, RunResult } from './result';

/** Point i stands for the steps from `from` + i × `bucketSteps` up to the next point's, or to `to` (excluded). */
export interface Axis {
  from: number;
  to: number;
  bucketSteps: number;
  /** Epoch milliseconds of each point's first step, on real data with a time column. */
  time?: Float64Array;
}

/** Means over all replicates of a variant, with 95% intervals. NaN is a gap. Detectors' evidence is in traces only. */
export interface Curves extends Axis {
  series: (Column & { mean: Float64Array; low: Float64Array; high: Float64Array })[];
}

/** One replicate over a window of steps; exact when `bucketSteps` is 1. NaN is a gap. */
export interface Trace extends Axis {
  variant: number;
  replicate: number;
  series: (Column & { mean: Float64Array; min: Float64Array; max: Float64Array })[];
  /** Those in the window, capped. */
  events: DriftEvent[];
  changes: Change[];
}

/** All that there is to show of a run. Lists are by variant. */
export interface RunView {
  result: RunResult;
  /** Absent where there is one replicate or one history, whose trace says it all. */
  curves: (Curves | undefined)[];
  /** The whole of the first replicate. In a large sweep only the first variants have one; ask for the others. */
  traces: (Trace | undefined)[];
}

/** The part of a run that a panel or a report is given. */
export function viewOf({ result, curves, traces }: RunView): RunView {
  return { result, curves, traces };
}

export interface Progress {
  phase: 'reading' | 'calibrating' | 'running';
  /** From 0 to 1, of the whole run. */
  fraction: number;
  /** Once there is enough to go by. */
  remainingMs?: number;
}
