import type * as z from 'zod';
import type { Component, ParamsOf } from '../component';
import type { Finding } from '../events';
import type { Stateful } from '../state';

export type Direction = 'up' | 'down' | 'both';

/** One observation. The object is reused, and never holds a missing value: those are skipped before it. */
export class Sample {
  /** The run's step. Steps are skipped for missing values, other arms and fallbacks, so it is not a count. */
  step = 0;
  /** How many steps the clock is ahead of `step`, where real data lacks rows. Seasons follow `step` + `slip`. */
  slip = 0;
  /** The metric, for a detector of one. */
  value = 0.5;
  /**
   * The exposure behind `value` when the metric is a rate: its variance is proportional to 1 / weight, and
   * value × weight is a count, perhaps fractional. Otherwise 1.
   */
  weight = 0.5;
  /** The metrics, for a multivariate detector. */
  readonly values: Float64Array;

  constructor(metrics: number) {
    this.value = 0;
    this.weight = 1;
    this.values = new Float64Array(metrics);
  }
}

/** A detector only measures evidence. Thresholds, patience, missing values and arms are handled around it. */
export interface Detector extends Stateful {
  /**
   * Takes an observation and returns the evidence of a change so far, never NaN, and 0 during the warm-up.
   * An alarm is evidence above the threshold. Not knowing the threshold lets one pass calibrate all of them.
   */
  observe(sample: Sample): number;
  /** Describes the change that the present evidence points to. Called at an alarm. */
  explain(): Finding;
  /** Starts over after this detector's alarm, keeping what still holds. Without it, `state` returns to how it began. */
  restart?(): void;
}

export interface DetectorContext<Profile = unknown> {
  /** The columns watched: one, unless the detector is multivariate. */
  metrics: readonly string[];
  direction: Direction;
  /** Whether the metric is a rate, so that samples carry weights. */
  weighted: boolean;
  /** What `study` found, when there was history to study. */
  profile?: Profile;
}

/** The past of one series: real history, or a drift-free simulation on other seeds than the run's. */
export interface History {
  /** Index i is step `firstStep` + i. NaN where missing, excluded, or another arm's. It may hold real changes. */
  values: Float64Array;
  weights?: Float64Array;
  firstStep: number;
  /** `Sample.slip` at each index. */
  slips?: Float64Array;
  stepMs?: number;
}

export interface DetectorDefinition<
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Profile = unknown,
> extends Component<Shape> {
  /** Watches `metrics: [..]` together, rather than one `metric`. */
  multivariate?: boolean;
  create(params: ParamsOf<Shape>, context: DetectorContext<Profile>): Detector;
  /** Learns the shape of a series (not its level) before the run. The profile is plain JSON. */
  study?(params: ParamsOf<Shape>, history: History): Profile;
  /** What the profile says, as short phrases for the user. */
  describe?(profile: Profile): string[];
  /**
   * The threshold that gives one series one false alarm in `budget` observations, for a detector whose evidence has
   * a known law once the series is studied. On real data this replaces the bootstrap.
   */
  thresholdFor?(params: ParamsOf<Shape>, budget: number, context: DetectorContext<Profile>): number;
}

export function defineDetector<Shape extends z.ZodRawShape, Profile = undefined>(
  definition: DetectorDefinition<Shape, Profile>,
): DetectorDefinition<Shape, Profile> {
  return definition;
}
