import * as z from 'zod';
import { steps } from '../component';
import type { Finding } from '../events';
import { describeCounts, Exposure, studyCounts, type CountProfile } from './auto/count-profile';
import { clamp } from './auto/sample-statistics';
import { defineDetector, type Detector, type DetectorContext, type Sample } from './detector';
import { Focus, FocusState, type Family } from './glr-focus';

interface Profile {
  /** Of a rate: how its expected count and its variance follow the exposure. */
  rate?: CountProfile;
}

/** Counts whose variance is under this share of their squared mean are as good as normal, which is quicker. */
const NEARLY_NORMAL = 1e-3;

export const glr = defineDetector({
  type: 'glr',
  summary: 'Alarms on the exact likelihood ratio of a change in the mean, over every change time and size.',
  reference: 'Romano, Eckley, Fearnhead and Rigaill (2023), Fast online changepoint detection via functional pruning',
  params: {
    family: z
      .enum(['auto', 'normal', 'bernoulli', 'poisson'])
      .default('auto')
      .describe('How the values are distributed. `auto` takes it from the data, and allows counts any spread.'),
    warmup: steps(0).default(20).describe('Observations before it may alarm. They count towards the baseline.'),
  },
  example: {},
  cost: 3,
  study: (_params, history): Profile => ({ rate: history.weights && studyCounts(history) }),
  describe: ({ rate }) => (rate ? describeCounts(rate) : []),
  create: (params, context) => new Glr(params, context),
});

class Glr implements Detector {
  readonly state = { focus: new FocusState(), squares: 0, zeros: 0, whole: true, negative: false, aboveOne: false };
  private readonly focus: Focus;
  private readonly exposure?: Exposure;
  private readonly weighted: boolean;
  private readonly family: Family | 'auto';
  private readonly warmup: number;

  constructor(params: { family: Family | 'auto'; warmup: number }, context: DetectorContext<Profile>) {
    this.focus = new Focus(this.state.focus, context.direction);
    this.exposure = context.profile?.rate && new Exposure(context.profile.rate);
    this.weighted = context.weighted;
    this.family = params.family;
    this.warmup = Math.max(4, params.warmup);
  }

  observe(sample: Sample): number {
    const { state, exposure, family } = this;
    const totals = state.focus;
    let { value, weight } = sample;
    if (exposure) {
      const factor = exposure.factorAt(sample.step + sample.slip);
      value /= factor;
      weight = exposure.effective(weight * factor);
    }
    if (family === 'bernoulli') value = clamp(value, 0, 1);
    else if (family === 'poisson') value = Math.max(0, value);
    if (!state.negative) this.note(value);
    if (totals.count > 0) {
      const surprise = value - totals.origin - totals.sum / totals.weight;
      state.squares += ((weight * totals.weight) / (weight + totals.weight)) * surprise * surprise;
    }
    this.focus.add(value, weight, sample.step);
    return totals.count < this.warmup ? 0 : this.evidence();
  }

  explain(): Finding {
    const { direction, changeStep, before, after } = this.focus.split();
    return { direction, changeStep, aspect: 'level', before, after };
  }

  private note(value: number): void {
    const { state } = this;
    if (value < 0) state.negative = true;
    if (value > 1) state.aboveOne = true;
    if (value === 0) state.zeros += 1;
    if (value !== Math.floor(value)) state.whole = false;
  }

  private evidence(): number {
    const { state, focus, family } = this;
    const { origin, sum, weight, count } = state.focus;
    const mean = origin + sum / weight;
    const variance = state.squares / count;
    // Below this, values differ only by rounding.
    if (variance * count <= (4 * Number.EPSILON * mean) ** 2 * weight) return 0;
    if (family === 'bernoulli' || family === 'poisson') return focus.maximise(family, 1);
    const isCount = this.weighted || state.whole;
    if (family === 'auto' && !state.negative && (isCount || state.zeros > 1)) {
      // Quasi-likelihood (Wedderburn 1974): the family gives the skew, and the data the spread.
      if (isCount && !state.aboveOne) return focus.maximise('bernoulli', variance / (mean * (1 - mean)));
      if (state.squares > NEARLY_NORMAL * mean * mean * weight) return focus.maximise('poisson', variance / mean);
    }
    // With the variance unknown too, the ratio depends only on the share of the squares that the change explains.
    const explained = focus.maximise('normal', state.squares / 2);
    return (-(count - 3) / 2) * Math.log(Math.max(1e-12, 1 - explained));
  }
}
