import * as z from 'zod';
import { steps } from '../component';
import type { Finding } from '../events';
import { defineDetector, type Detector, type DetectorContext, type Sample } from './detector';
import { Focus, type Family } from './glr-focus';

export const glr = defineDetector({
  type: 'glr',
  summary: 'Alarms on the exact likelihood ratio of a change in the mean, over every change time and size.',
  reference: 'Romano, Eckley, Fearnhead and Rigaill (2023), Fast online changepoint detection via functional pruning',
  params: {
    family: z
      .enum(['auto', 'normal', 'bernoulli', 'poisson'])
      .default('auto')
      .describe('How the values are distributed. `auto` takes it from the data.'),
    warmup: steps(0).default(20).describe('Observations before it may alarm. They count towards the baseline.'),
  },
  example: {},
  create: (params, context) => new Glr(params, context),
});

class Glr implements Detector {
  private readonly focus: Focus;
  readonly state;

  constructor(
    private readonly params: { family: Family | 'auto'; warmup: number },
    context: DetectorContext,
  ) {
    this.focus = new Focus(context.direction);
    this.state = { focus: this.focus.state, origin: 0, squares: 0 };
  }

  observe({ value, weight, step }: Sample): number {
    const { state, focus } = this;
    const totals = state.focus;
    if (totals.count === 0) state.origin = value;
    const x = value - state.origin;
    if (totals.count > 0)
      state.squares += ((weight * totals.weight) / (weight + totals.weight)) * (x - totals.sum / totals.weight) ** 2;
    focus.add(x * weight, weight, step);
    if (totals.count < Math.max(4, this.params.warmup) || state.squares === 0) return 0;
    return (-(totals.count - 3) / 2) * Math.log(Math.max(1e-12, 1 - focus.maximise('normal', state.squares / 2)));
  }

  explain(): Finding {
    const { direction, changeStep, before, after } = this.focus.split();
    const { origin } = this.state;
    return { direction, changeStep, aspect: 'level', before: origin + before, after: origin + after };
  }
}
