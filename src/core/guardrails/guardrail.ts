import type * as z from 'zod';
import type { Component, ParamsOf } from '../component';
import type { Environment } from '../environments/environment';
import type { Stateful } from '../state';

/** Keeps a value within its limit by forbidding arms before the policy chooses. */
export interface Mask extends Stateful {
  /** Clears the arms that would break the limit, and says whether there was one. */
  forbid(allowed: Uint8Array): boolean;
  /** What serving an arm now would add to the value. */
  costOf(arm: number): number;
  /** Takes a step's mean cost, and returns the value that is limited. */
  close(cost: number): number;
}

/** Follows a value that it cannot control, so that a breach can be reported. */
export interface Gauge extends Stateful {
  /** Takes a step's metrics, none of them missing, and returns the value; NaN until there is enough to go by. */
  read(metrics: Float64Array): number;
}

export interface Limit {
  /** The metrics that its gauge reads. A breach names the first. */
  metrics: string[];
  min?: number;
  max?: number;
  /** Steps over which the value is taken. */
  window: number;
}

export interface GuardrailDefinition<Shape extends z.ZodRawShape = z.ZodRawShape> extends Component<Shape> {
  limit(params: ParamsOf<Shape>): Limit;
  /** Used where there is an environment that has what it needs. */
  mask?(params: ParamsOf<Shape>, environment: Pick<Environment, 'margins' | 'rankings'>): Mask | undefined;
  /** Its mask depends on what was served last, so it slows the way to an arm rather than ruling it out. */
  passing?: boolean;
  /** Used everywhere else, as on real data. */
  gauge(params: ParamsOf<Shape>): Gauge;
}

export function defineGuardrail<Shape extends z.ZodRawShape>(
  definition: GuardrailDefinition<Shape>,
): GuardrailDefinition<Shape> {
  return definition;
}

/** Sums round, and a value that is exactly at its limit must pass. */
export const ROUNDING = 1e-9;
