import * as z from 'zod';
import type { Spec } from '../../src/core/component';
import { policies } from '../../src/core/policies';
import type { Belief, Policy } from '../../src/core/policies/policy';
import { Random } from '../../src/core/random';

export interface Setting {
  arms: number;
  segments?: number;
  /** Features besides the segments' indicators. */
  features?: number;
  steps?: number;
  seed?: number;
}

export interface Visitor {
  step?: number;
  segment?: number;
  features?: number[];
}

/** A policy under test, with the requests and feedback that the engine would build. */
export class Player {
  readonly policy: Policy;
  readonly random: Random;
  readonly beliefs: Belief[] = [];
  readonly allowed: Uint8Array;
  readonly pending: Float64Array[];
  private readonly features: Float64Array;
  private readonly indicators: number;

  constructor(spec: Spec, { arms, segments = 1, features = 0, steps = 1000, seed = 0 }: Setting) {
    const definition = policies.find(({ type }) => type === spec.type)!;
    this.indicators = segments > 1 ? segments : 0;
    this.features = new Float64Array(this.indicators + features);
    this.random = new Random(`policy/${seed}`);
    this.allowed = new Uint8Array(arms).fill(1);
    this.pending = Array.from({ length: segments }, () => new Float64Array(arms));
    this.policy = definition.create(z.object(definition.params).parse(spec), {
      arms: Array.from({ length: arms }, (_, arm) => `A${arm}`),
      safeArm: 0,
      segments,
      features: this.features.length,
      steps,
      random: this.random,
      report: (belief) => this.beliefs.push(belief),
    });
  }

  choose(visitor: Visitor = {}): number {
    const { step = 0, segment = 0 } = visitor;
    const { allowed, pending } = this;
    return this.policy.choose({ step, segment, features: this.describe(visitor), allowed, pending: pending[segment] });
  }

  learn(arm: number, reward: number, visitor: Visitor = {}, own = true): void {
    this.learnBatch(arm, { count: 1, sum: reward, sumOfSquares: reward * reward }, visitor, own);
  }

  learnBatch(arm: number, { count, sum, sumOfSquares }: Batch, visitor: Visitor = {}, own = true): void {
    const { step = 0, segment = 0 } = visitor;
    this.policy.learn({ step, arm, segment, features: this.describe(visitor), count, sum, sumOfSquares, own });
  }

  /** The share of `times` choices, with nothing learnt between them, that go to `arm`. */
  shareOf(arm: number, times = 2000, visitor: Visitor = {}): number {
    return Array.from({ length: times }, () => this.choose(visitor)).filter((chosen) => chosen === arm).length / times;
  }

  private describe({ segment = 0, features }: Visitor): Float64Array {
    for (let i = 0; i < this.indicators; i++) this.features[i] = i === segment ? 1 : 0;
    if (features) this.features.set(features, this.indicators);
    return this.features;
  }
}

export interface Batch {
  count: number;
  sum: number;
  sumOfSquares: number;
}

/** Draws one reward of the given mean. */
export type Reward = (mean: number, random: Random) => number;

export const click: Reward = (mean, random) => (random.uniform() < mean ? 1 : 0);
/** A sale of 20 with probability `mean`, and additive noise. */
export const sale: Reward = (mean, random) => 20 * click(mean, random) + 0.5 * random.normal();
export const bell: Reward = (mean, random) => mean + 0.3 * random.normal();

export interface World {
  steps: number;
  /** The arms' means in each of several phases of equal length. Segment `s` meets them rotated by `s`. */
  phases: number[][];
  segments?: number;
  reward?: Reward;
  /** Impressions a step, served in 12 parts. Their rewards are then clicks times `price`. */
  traffic?: number;
  price?: number;
  delay?: number;
}

export interface Outcome {
  regret: number;
  /** The share of impressions in the last quarter that went to the best arm. */
  lateBestShare: number;
  choices: number[];
  player: Player;
}

export function play(spec: Spec, world: World, seed = 0): Outcome {
  const { steps, phases, segments = 1, reward = click, traffic, price = 1, delay = 0 } = world;
  const arms = phases[0].length;
  const player = new Player(spec, { arms, segments, steps, seed });
  const random = new Random(`world/${seed}`);
  const [parts, count] = traffic ? [12, traffic / 12] : [1, 1];
  const due: { arm: number; segment: number; batch: Batch }[][] = [];
  const outcome: Outcome = { regret: 0, lateBestShare: 0, choices: [], player };
  for (let step = 0; step < steps; step++) {
    const means = phases[Math.floor((step * phases.length) / steps)];
    const segment = random.below(segments);
    due.push([]);
    for (let part = 0; part < parts; part++) {
      const arm = player.choose({ step, segment });
      const mean = means[(arm + segment) % arms];
      const sum = traffic ? price * clicksAmong(count, mean, random) : reward(mean, random);
      due[step].push({ arm, segment, batch: { count, sum, sumOfSquares: sum * (traffic ? price : sum) } });
      player.pending[segment][arm] += count;
      outcome.choices.push(arm);
      outcome.regret += count * (Math.max(...means) - mean);
      if (step >= 0.75 * steps && mean === Math.max(...means)) outcome.lateBestShare += 4 / (steps * parts);
    }
    for (const { arm, segment, batch } of due[step - delay] ?? []) {
      player.pending[segment][arm] -= count;
      player.learnBatch(arm, batch, { step, segment });
    }
  }
  return outcome;
}

/** The normal approximation to the binomial: for batches with dozens of clicks. */
function clicksAmong(count: number, rate: number, random: Random): number {
  return Math.round(count * rate + Math.sqrt(count * rate * (1 - rate)) * random.normal());
}

/** The mean of `measure` over seeds 0 to `runs` − 1. */
export function meanOver(runs: number, measure: (seed: number) => number): number {
  return Array.from({ length: runs }, (_, seed) => measure(seed)).reduce((a, b) => a + b) / runs;
}

/** Problems 1 and 2 of Besson and Kaufmann (2019), as given in chapter 6 of Besson's thesis. */
export const PUBLISHED_PROBLEMS: World[] = [
  [
    [0.3, 0.5, 0.9],
    [0.3, 0.2, 0.9],
    [0.3, 0.2, 0.1],
    [0.7, 0.2, 0.1],
    [0.7, 0.5, 0.1],
  ],
  [
    [0.4, 0.5, 0.9],
    [0.5, 0.4, 0.7],
    [0.6, 0.3, 0.5],
    [0.7, 0.2, 0.3],
    [0.8, 0.1, 0.1],
  ],
].map((phases) => ({ steps: 5000, phases }));
