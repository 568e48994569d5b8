import * as z from 'zod';
import { steps } from '../component';
import type { Finding } from '../events';
import { defineDetector, type Detector, type Direction, type Sample } from './detector';

export const pageHinkley = defineDetector({
  type: 'page-hinkley',
  summary: 'Alarms when a metric stays away from its own running mean.',
  reference: 'Page (1954), Continuous inspection schemes; Hinkley (1971)',
  params: {
    delta: z.number().nonnegative().default(0.005).describe('Change to tolerate per step, in the metric’s units.'),
    warmup: steps(0).default(30).describe('Observations before it may alarm. Its sum grows during them too.'),
  },
  example: { delta: 0.5 },
  create: (params, { direction }) => new PageHinkley(params, direction),
});

class PageHinkley implements Detector {
  readonly state = { count: 0, mean: 0, rise: 0, drop: 0, changeStep: 0 };

  constructor(
    private readonly params: { delta: number; warmup: number },
    private readonly direction: Direction,
  ) {}

  observe({ value, step }: Sample): number {
    const { state, params } = this;
    state.count += 1;
    state.mean += (value - state.mean) / state.count;
    if (this.direction !== 'down') state.rise = Math.max(0, state.rise + value - state.mean - params.delta);
    if (this.direction !== 'up') state.drop = Math.max(0, state.drop + state.mean - value - params.delta);
    const evidence = Math.max(state.rise, state.drop);
    if (evidence === 0) state.changeStep = step + 1;
    return state.count < params.warmup ? 0 : evidence;
  }

  explain(): Finding {
    const { rise, drop, mean, changeStep } = this.state;
    return { direction: rise > drop ? 'up' : 'down', changeStep, aspect: 'level', before: mean, after: mean };
  }
}
