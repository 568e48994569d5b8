import * as z from 'zod';
import type { ParamsOf } from '../component';
import type { Finding } from '../events';
import type { Sample } from './detector';
import { Moments } from './moments';
import { Trail } from './trail';
import { isWarm, sdFromDeparture, warmup } from './warmup';

export const baselineParams = {
  warmup,
  baseline: z
    .strictObject({
      mean: z.number().describe('The metric’s mean when nothing is wrong.'),
      sd: z.number().positive().describe('The standard deviation of one observation.'),
    })
    .optional()
    .describe('States the baseline instead of learning it, so there is no warm-up.'),
};

/** Measures one metric against a baseline that is stated, or learnt in the warm-up and then frozen. */
export class Standardiser {
  private readonly moments = new Moments();
  private readonly trail = new Trail();
  readonly state = {
    moments: this.moments.state,
    trail: this.trail.state,
    ready: false,
    mean: 0,
    sd: 0,
    /** See `Moments.room`. */
    room: 1,
    /** The last value's distance from the mean, in standard deviations of a value with the usual exposure. */
    score: 0,
    /** The last value's exposure, as a multiple of the usual one. */
    exposure: 1,
  };

  constructor(
    private readonly params: ParamsOf<typeof baselineParams>,
    private readonly weighted: boolean,
  ) {
    if (params.baseline) Object.assign(this.state, params.baseline, { ready: true });
  }

  /** Sets `score` and `exposure`, or returns false when the sample went to the warm-up. */
  take({ step, value, weight }: Sample): boolean {
    const { state } = this;
    this.trail.add(step, value, weight);
    if (!state.ready) {
      this.learn(value, weight);
      return false;
    }
    const { count } = state.moments;
    if (state.sd === 0) state.sd = sdFromDeparture(value - state.mean, state.mean, count);
    state.score = state.sd > 0 ? (value - state.mean) / state.sd : 0;
    if (this.weighted)
      state.exposure = count > 0 ? (weight * count) / state.moments.weight : this.trail.relative(weight);
    return true;
  }

  explain(direction: Finding['direction']): Finding {
    return this.trail.explain(direction, this.state.mean);
  }

  private learn(value: number, weight: number): void {
    const { state, moments } = this;
    moments.add(value, weight);
    if (!isWarm(moments, this.params.warmup)) return;
    state.ready = true;
    state.mean = moments.mean();
    state.sd = moments.sd();
    state.room = moments.room();
  }
}
