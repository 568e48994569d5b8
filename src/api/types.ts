import type { DriftEvent } from '../core/events';
import type { Progress } from '../results/series';

/** The path of a scenario file, a scenario's `{ text }`, or an object with the keys of one. */
export type ScenarioSource = string | { text: string } | Record<string, unknown>;

/** A component as a scenario writes it, such as `{ type: 'cusum', k: 0.5 }`. */
export interface ComponentSpec {
  type: string;
  [param: string]: unknown;
}

export interface Options {
  /** Where relative paths start. By default the scenario file's folder, or else the working one. */
  folder?: string;
  /** A variant's name. For a monitor or a bandit, it may also be its label in a sweep. */
  variant?: string;
  /** Threads to use; by default, one for each core. */
  workers?: number;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface ServiceOptions extends Options {
  /** What `save` returned. Nothing is calibrated then, and `history` is not needed. */
  state?: string;
}

/** null and NaN are missing values. */
export type Value = number | null;

/** One step's metrics by name; `{ ARM: value }` for one with several series. The key `time` is its time. */
export type Row = Readonly<Record<string, Value | Readonly<Record<string, Value | undefined>> | Time | undefined>>;

/** Epoch milliseconds, a date, or ISO 8601. */
export type Time = number | Date | string;

export interface MonitorOptions extends ServiceOptions {
  /** The past, oldest first. Budgets are calibrated on it, and the monitor goes on from its end. */
  history?: Iterable<Row | Value>;
  /** The metrics, for a scenario with no source and no history. By default, `value`. */
  metrics?: string[];
}

export interface Service {
  /** The next step. A history's rows count. */
  readonly step: number;
  /** By detector: as stated, or as calibrated. */
  readonly thresholds: Record<string, number>;
  /** By detector, at the last step; NaN where it had no value, or was paused. */
  readonly evidence: Record<string, number>;
  /** All that it has learnt, as JSON. */
  save(): string;
}

/** Detectors and guardrails, on metrics that you supply. */
export interface Monitor extends Service {
  /** Takes the next step, and returns its alarms and breaches. A number will do where only one metric is watched. */
  observe(row: Row | Value, time?: Time): readonly DriftEvent[];
}

export interface Visitor {
  /** Needed where the environment has several. */
  segment?: string;
  /** As many as the environment's `noiseFeatures`. */
  features?: readonly number[];
}

/** Plain JSON, to keep until its reward is known. */
export interface Choice extends Visitor {
  arm: string;
  servedBy: 'primary' | 'probe' | 'fallback';
}

/** A policy under its guardrails, with the detectors and the response of its scenario. */
export interface Bandit extends Service {
  readonly inFallback: boolean;
  choose(visitor?: Visitor): Choice;
  /**
   * Call it once for each choice, with a reward of 0 too. `metrics` are that impression's, and must hold those that
   * are watched. Without `traffic` it ends a step, and returns that step's events.
   */
  learn(choice: Choice, reward: number, metrics?: Readonly<Record<string, number>>): readonly DriftEvent[];
  /** With `traffic`: ends a time bucket, and returns its events. */
  endStep(): readonly DriftEvent[];
  /** Carries out `onAlarm` for an alarm from elsewhere, about a change that began `stepsAgo`. */
  respond(reason: string, stepsAgo?: number): readonly DriftEvent[];
}

export interface PolicyOptions extends ServiceOptions {
  arms: readonly string[];
  segments?: readonly string[];
  /** How many features each visitor has. */
  features?: number;
  seed?: number;
}
