import * as z from 'zod';
import { armName, steps, type Component, type ParamsOf } from '../component';
import type { Knob } from '../drift/drift';
import { LIMITS } from '../limits';
import type { Request } from '../policies/policy';
import type { RandomStreams } from '../random';
import { seasonsParam } from '../season';
import type { Stateful } from '../state';
import type { Rankings } from './rankings';

/** What came of serving `count` impressions of one arm. Every field is a total over them. The object is reused. */
export class Outcome {
  /** Set before `serve`: 1, or more with `traffic`. */
  count = 1;
  reward = 0;
  /** The sum of each impression's reward, squared. It is only read when `count` is above 1. */
  sumOfSquares = 0;
  /** How many of the impressions paid, where that has a meaning. */
  conversions = 0;
  /** In the order of the shape's `metrics`. */
  readonly metrics: Float64Array;

  constructor(metrics: number) {
    this.metrics = new Float64Array(metrics);
  }
}

export interface Environment extends Stateful {
  /** The true mean reward of an impression, at segment × arms + arm. Only the recorder sees it. */
  readonly expected: Float64Array;
  /** 0 for an arm that has been taken away. */
  readonly available?: Uint8Array;
  /** Each arm's CM2 as a share of GMV. */
  readonly margins?: Float64Array;
  readonly rankings?: Rankings;
  /** Called before the first step, and whenever drift has rewritten the parameters: refresh `expected` here. */
  retune?(): void;
  /** Describes the next visitor in `request`. `quantile` is uniform on (0, 1), and evenly spread within a batch. */
  arrive?(request: Request, quantile: number): void;
  /** Draw as many random numbers whichever arm it is, so that variants meet the same luck. */
  serve(arm: number, request: Request, outcome: Outcome): void;
}

export interface EnvironmentMetric {
  name: string;
  /** Reported as a mean over the step's impressions, rather than as their total. */
  perImpression?: boolean;
  /** Known only when the reward is, after `rewardDelay`. */
  late?: boolean;
}

export interface EnvironmentShape {
  arms: string[];
  segments?: string[];
  features?: number;
  /** Besides `reward`. */
  metrics?: EnvironmentMetric[];
  knobs?: Knob[];
}

export interface EnvironmentDefinition<Shape extends z.ZodRawShape = z.ZodRawShape> extends Component<Shape> {
  shape(params: ParamsOf<Shape>): EnvironmentShape;
  /** Drift rewrites `params` as the run goes. */
  create(params: ParamsOf<Shape>, streams: RandomStreams): Environment;
  /** KL(after ‖ before) of one impression of the arm that was best before. */
  divergence?(after: ParamsOf<Shape>, before: ParamsOf<Shape>): number;
}

export function defineEnvironment<Shape extends z.ZodRawShape>(
  definition: EnvironmentDefinition<Shape>,
): EnvironmentDefinition<Shape> {
  return definition;
}

const impressions = z.number().min(0).max(LIMITS.traffic);

/** What every environment takes, and the engine handles. */
export const environmentParams = {
  safeArm: armName().optional().describe('Serves when guardrails forbid every arm. By default, the first.'),
  rewardDelay: z
    .union([steps(0).max(LIMITS.window), z.strictObject({ mean: steps().max(LIMITS.window).describe('Mean delay.') })])
    .default(0)
    .describe('Steps until a reward is known, or `{ mean }` for an exponentially distributed delay.'),
  traffic: z
    .union([
      impressions,
      z.strictObject({
        mean: impressions.describe('Mean impressions per step.'),
        season: seasonsParam(z.number().min(0).max(1).describe('Height of the peak, as a share of the mean.')).describe(
          'Cycles in traffic, which multiply.',
        ),
      }),
    ])
    .default(1)
    .describe('Impressions per step, or `{ mean, season }`. Above 1, a step is a time bucket.'),
};

export type EnvironmentParams = ParamsOf<typeof environmentParams>;

export const availableParam = z.boolean().default(true).describe('Whether it can be served. Drift can take it away.');

/** Named things, from one to `most`. */
export function named<Item extends z.ZodType>(item: Item, most: number): z.ZodRecord<z.ZodString, Item> {
  return z
    .record(z.string(), item)
    .refine((items) => Object.keys(items).length > 0, 'Add at least one.')
    .refine((items) => Object.keys(items).length <= most, `The limit is ${most}. Remove some.`);
}

/** A knob `ARM.key` for each number and flag of each arm. */
export function armKnobs(arms: Record<string, object>): Knob[] {
  return Object.entries(arms).flatMap(([arm, params]) =>
    Object.entries(params).flatMap(([key, value]: [string, unknown]) =>
      typeof value === 'number' || typeof value === 'boolean'
        ? [{ name: `${arm}.${key}`, path: ['arms', arm, key], value }]
        : [],
    ),
  );
}
