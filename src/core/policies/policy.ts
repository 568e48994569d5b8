import type * as z from 'zod';
import type { Component, ParamsOf } from '../component';
import type { Random } from '../random';
import type { Stateful } from '../state';

/** What a policy knows when it chooses. The object is reused. */
export interface Request {
  step: number;
  /** The visitor's segment; 0 where there are none. */
  segment: number;
  /** With several segments, an indicator for each comes first. There is no constant term. It may be empty. */
  readonly features: Float64Array;
  /** 1 for each arm that may be served; never all 0. */
  readonly allowed: Uint8Array;
  /**
   * This segment's impressions of each arm that were served and not yet learnt from, because of batches or late
   * rewards. It grows after each choice within a batch.
   * A deterministic policy counts them as tried, or it would give a whole batch to one arm.
   */
  readonly pending: Float64Array;
}

/** The rewards of `count` impressions of one arm, to like visitors. The object is reused. */
export interface Feedback {
  /** The step at which they arrive. */
  step: number;
  arm: number;
  segment: number;
  readonly features: Float64Array;
  /** Positive: 1 for a single impression, more for a batch, and not always whole. */
  count: number;
  sum: number;
  sumOfSquares: number;
  /** False when another policy chose the arm, as during a fallback. */
  own: boolean;
}

export interface Policy extends Stateful {
  /** Returns an allowed arm. It is called several times in a step with `traffic`, and `learn` may never follow. */
  choose(request: Request): number;
  learn(feedback: Feedback): void;
  /** Keeps the share `factor` of the weight of all that was learnt. Every learner has it. */
  discount?(factor: number): void;
  /** Sets the learning rate to `factor` times its own. Without it, a boost weighs each reward `factor` times. */
  boost?(factor: number): void;
}

/** A change that a policy has come to believe in. */
export interface Belief {
  arm: number;
  segment: number;
  changeStep: number;
  before: number;
  after: number;
}

export interface PolicyContext {
  arms: readonly string[];
  safeArm: number;
  segments: number;
  features: number;
  /** The run's length, for published baselines whose tuning needs it. */
  steps: number;
  random: Random;
  report(belief: Belief): void;
}

export interface PolicyDefinition<Shape extends z.ZodRawShape = z.ZodRawShape> extends Component<Shape> {
  create(params: ParamsOf<Shape>, context: PolicyContext): Policy;
}

export function definePolicy<Shape extends z.ZodRawShape>(
  definition: PolicyDefinition<Shape>,
): PolicyDefinition<Shape> {
  return definition;
}
