import * as z from 'zod';
import type { ParamsOf } from '../component';
import type { Finding } from '../events';
import { defineDetector, type Detector, type DetectorContext, type Sample } from './detector';
import { signOf, towards } from './direction';
import { baselineParams, Standardiser } from './standardiser';
import { unusedWarmup } from './warmup';

const DEFAULT_LAMBDA = 0.1;

const params = {
  lambda: z
    .number()
    .positive()
    .max(1)
    .optional()
    .describe(
      'Weight of the newest value; smaller suits smaller shifts. ' +
        `By default ${DEFAULT_LAMBDA}, and less for sparse data, whose average must span many events.`,
    ),
  ...baselineParams,
};

export const ewma = defineDetector({
  type: 'ewma',
  summary:
    'Compares an exponentially weighted average with a frozen baseline. ' +
    'Its threshold is the L of the fixed limits ±L·σ·√(λ/(2−λ)).',
  reference: 'Roberts (1959), Control chart tests based on geometric moving averages; Lucas and Saccucci (1990)',
  params,
  example: { lambda: 0.1 },
  check: unusedWarmup,
  create: (params, context) => new Ewma(params, context),
});

class Ewma implements Detector {
  readonly state: { baseline: Standardiser['state']; average: number; lambda: number; perLimit: number };
  private readonly baseline: Standardiser;
  private readonly sign: number;

  constructor(
    private readonly settings: ParamsOf<typeof params>,
    { direction, weighted }: DetectorContext,
  ) {
    this.baseline = new Standardiser(settings, weighted);
    this.sign = signOf(direction);
    this.state = { baseline: this.baseline.state, average: 0, lambda: 0, perLimit: 0 };
  }

  observe(sample: Sample): number {
    if (!this.baseline.take(sample)) return 0;
    const { state } = this;
    if (state.lambda === 0) {
      // The best λ grows about as the shift to the power 1.5.
      state.lambda = this.settings.lambda ?? DEFAULT_LAMBDA * state.baseline.room ** 1.5;
      state.perLimit = Math.sqrt((2 - state.lambda) / state.lambda);
    }
    // Forgetting by exposure rather than by step keeps the average's variance about the same at any traffic.
    state.average += Math.min(1, state.lambda * state.baseline.exposure) * (state.baseline.score - state.average);
    return state.perLimit * towards(this.sign, state.average);
  }

  explain(): Finding {
    return this.baseline.explain((this.sign || this.state.average) > 0 ? 'up' : 'down');
  }
}
