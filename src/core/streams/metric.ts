import type * as z from 'zod';
import type { Component, ParamsOf } from '../component';
import type { Random } from '../random';
import type { Stateful } from '../state';

export interface StreamMetric extends Stateful {
  /** Turns a standard normal number into a value. Correlation between metrics acts on those numbers. */
  draw(z: number, step: number): number;
}

export interface MetricDefinition<Shape extends z.ZodRawShape = z.ZodRawShape> extends Component<Shape> {
  /**
   * Drift rewrites the numbers in `params` as the run goes, so read them at each draw. `random` gives each `z`, a block
   * ahead, so any further chance in a draw must come from `ownStream()`.
   */
  create(params: ParamsOf<Shape>, random: Random, ownStream: () => Random): StreamMetric;
  /** KL(after ‖ before) per step, where it has a closed form. */
  divergence?(after: ParamsOf<Shape>, before: ParamsOf<Shape>): number;
}

export function defineMetric<Shape extends z.ZodRawShape>(
  definition: MetricDefinition<Shape>,
): MetricDefinition<Shape> {
  return definition;
}
