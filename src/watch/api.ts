import type { DriftEvent } from '../core/events';
import type { LiveControl, LiveView } from '../protocol/live';
import type { Progress, Trace } from '../results/series';
import type { Lab } from '../runner/lab';

export interface WatchOptions {
  /** Calibrates, at the start and as the history grows. */
  lab: Pick<Lab, 'prepare'>;
  /** Where a watch on real data keeps its state. By default, `.driftlab/watch` beside the scenario. */
  stateFolder?: string;
  /** Forget the saved state and start from history again. */
  fresh?: boolean;
  /** Steps per second at which a simulation starts. */
  speed?: number;
  /** Abandons the start, which reads history and calibrates. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** The whole dashboard, whenever it changes, at most about 15 times a second. */
  onUpdate?(view: LiveView): void;
  /** Each event, once. One from `history` came before the first start, and pages no one. */
  onEvent?(event: DriftEvent, history: boolean): void;
  /** A line for a log: an outage, a page sent, a delivery that failed. It never holds a secret. */
  onLog?(line: string): void;
}

/** A running watch. */
export interface Watch {
  /** The scenario's name. */
  readonly name: string;
  /** Settles once it has ended and saved its state: after `stop`, or when a simulation runs out. */
  readonly ended: Promise<void>;
  control(control: LiveControl): void;
  /** The steps from `from` up to `to`, as far as they are kept: exact when they are few. It works after the end too. */
  trace(from: number, to: number): Trace;
  /** Frees the kept steps, after the end. The end of the thread does as much. */
  dispose(): void;
}
