import * as z from 'zod';
import type { ParamsOf } from '../component';
import type { Finding } from '../events';
import { defineDetector, type Detector, type DetectorContext, type Sample } from './detector';
import { baselineParams, Standardiser } from './standardiser';
import { Sums } from './sums';
import { unusedWarmup } from './warmup';

const DEFAULT_K = 0.5;

const params = {
  k: z
    .number()
    .nonnegative()
    .optional()
    .describe(
      'Change to tolerate per step, in standard deviations: half the shift that matters. ' +
        `By default ${DEFAULT_K}, and less for sparse data, which cannot fall that far.`,
    ),
  ...baselineParams,
};

export const cusum = defineDetector({
  type: 'cusum',
  summary:
    'Sums a metric’s distance from a frozen baseline, in standard deviations. Quickest for a shift of known size.',
  reference: 'Page (1954), Continuous inspection schemes',
  params,
  example: { k: 0.5 },
  check: unusedWarmup,
  create: (params, context) => new Cusum(params, context),
});

class Cusum implements Detector {
  readonly state: { baseline: Standardiser['state']; sums: Sums['state'] };
  private readonly baseline: Standardiser;
  private readonly sums: Sums;

  constructor(
    private readonly settings: ParamsOf<typeof params>,
    { direction, weighted }: DetectorContext,
  ) {
    this.baseline = new Standardiser(settings, weighted);
    this.sums = new Sums(direction);
    this.state = { baseline: this.baseline.state, sums: this.sums.state };
  }

  observe(sample: Sample): number {
    if (!this.baseline.take(sample)) return 0;
    // The log likelihood ratio of a rate is proportional to its exposure.
    const { score, exposure, room } = this.state.baseline;
    return this.sums.add(exposure * score, exposure * (this.settings.k ?? DEFAULT_K * room));
  }

  explain(): Finding {
    return this.baseline.explain(this.sums.direction());
  }
}
