import * as z from 'zod';
import { steps } from '../component';
import type { Finding } from '../events';
import { defineDetector, type Detector, type DetectorContext, type Sample } from './detector';
import { Moments } from './moments';
import { Sums } from './sums';
import { Trail } from './trail';

/** Half of CUSUM's usual allowance, because the running mean takes up part of any shift. */
const DEFAULT_SIGMAS = 0.25;
/** The default `delta` moves slowly and takes roots to find, so it is renewed this seldom. A power of 2. */
const RENEWAL = 16;

export const pageHinkley = defineDetector({
  type: 'page-hinkley',
  summary: 'Alarms when a metric stays away from its own running mean.',
  reference: 'Page (1954), Continuous inspection schemes; Hinkley (1971)',
  params: {
    delta: z
      .number()
      .nonnegative()
      .optional()
      .describe(
        'Change to tolerate per step, in the metric’s units: about half the shift that matters. ' +
          `By default ${DEFAULT_SIGMAS} of the standard deviation so far, and less for sparse data.`,
      ),
    warmup: steps(0).default(30).describe('Observations before it may alarm. Its sum grows during them too.'),
  },
  example: { delta: 0.5 },
  create: (params, context) => new PageHinkley(params, context),
});

/** The second term allows for the error of the running mean, which would crowd false alarms near the start. */
function defaultDelta(moments: Moments): number {
  return moments.sd() * (Math.min(DEFAULT_SIGMAS, moments.room() / 2) + 1 / Math.sqrt(moments.state.count));
}

class PageHinkley implements Detector {
  readonly state: { trail: object; sums: object; moments: object; delta: number };
  private readonly trail = new Trail();
  private readonly sums: Sums;
  /** Only kept when `delta` must come from the data. */
  private readonly moments: Moments | undefined;
  private readonly warmup: number;
  private readonly weighted: boolean;

  constructor({ delta, warmup }: { delta?: number; warmup: number }, { direction, weighted }: DetectorContext) {
    this.sums = new Sums(direction);
    this.moments = delta === undefined ? new Moments() : undefined;
    this.warmup = warmup;
    this.weighted = weighted;
    this.state = {
      trail: this.trail.state,
      sums: this.sums.state,
      moments: this.moments?.state ?? {},
      delta: delta ?? 0,
    };
  }

  observe({ step, value, weight }: Sample): number {
    const { state, trail, moments } = this;
    trail.add(step, value, weight);
    const totals = trail.state;
    const deviation = value - totals.origin - totals.sum / totals.weight;
    if (moments !== undefined) {
      moments.add(value, weight);
      if (totals.count < RENEWAL || (totals.count & (RENEWAL - 1)) === 0) state.delta = defaultDelta(moments);
    }
    const exposure = this.weighted ? trail.relative(weight) : 1;
    const evidence = this.sums.add(exposure * deviation, exposure * state.delta);
    return totals.count < this.warmup ? 0 : evidence;
  }

  explain(): Finding {
    return this.trail.explain(this.sums.direction());
  }
}
