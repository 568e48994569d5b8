import * as z from 'zod';
import { steps, type ParamsOf } from '../component';
import type { Finding } from '../events';
import { defineDetector, type Detector, type DetectorContext, type Sample } from './detector';
import { signOf, towards } from './direction';
import { Trail } from './trail';

/** The most buckets of one size, the paper's M. */
const BUCKETS = 5;
/** The fewest values on either side of a cut. */
const SHORTEST = 5;

const params = {
  clock: steps().default(32).describe('Observations between searches for a cut.'),
  range: z
    .number()
    .positive()
    .optional()
    .describe(
      'Width of the interval that holds the metric. The paper and river take 1, which is blind to a metric on a ' +
        'smaller scale. By default twice the standard deviation so far.',
    ),
  warmup: steps(0).default(10).describe('Observations before it may alarm.'),
};

export const adwin = defineDetector({
  type: 'adwin',
  summary:
    'Alarms when an older and a newer part of its window differ in mean. ' +
    'Its threshold is ln(1/δ): 6.2 for the usual δ of 0.002.',
  reference: 'Bifet and Gavaldà (2007), Learning from time-changing data with adaptive windowing',
  params,
  example: {},
  create: (params, context) => new Adwin(params, context),
});

/** The window only grows, since an alarm restarts it, so its length alone says where the buckets' edges lie. */
class Adwin implements Detector {
  private readonly trail = new Trail();
  readonly state = { trail: this.trail.state, squares: 0, sinceSearch: 0, evidence: 0, rising: false };
  private readonly sign: number;

  constructor(
    private readonly settings: ParamsOf<typeof params>,
    { direction }: DetectorContext,
  ) {
    this.sign = signOf(direction);
  }

  observe({ step, value, weight }: Sample): number {
    const { state, settings } = this;
    this.trail.add(step, value, weight);
    const offset = value - state.trail.origin;
    state.squares += weight * offset * offset;
    if (++state.sinceSearch === settings.clock) {
      state.sinceSearch = 0;
      if (state.trail.count >= Math.max(settings.warmup, 2 * SHORTEST)) this.search();
    }
    return state.evidence;
  }

  explain(): Finding {
    return this.trail.explain((this.sign || (this.state.rising ? 1 : -1)) > 0 ? 'up' : 'down');
  }

  /** A cut needs a gap over √(2·v·m·d) + ⅔·range·m·d, where d = ln(2·ln(n)/δ). This solves for d at each edge. */
  private search(): void {
    const { state, trail, sign } = this;
    const { count, weight, sum } = state.trail;
    const variance = Math.max(0, state.squares / weight - (sum / weight) ** 2);
    const root = Math.sqrt(2 * variance);
    const linear = (2 / 3) * (this.settings.range ?? 2 * Math.sqrt(variance));
    const unit = weight / count;
    const margin = (SHORTEST - 1) * unit;
    const penalty = Math.log(2 * Math.log(count));
    let best = penalty;
    let position = count;
    for (let size = 1; position > 0; size *= 2) {
      // A row that overflows merges its two oldest buckets, so it is left with M or M − 1.
      const entered = position / size;
      for (let left = entered <= BUCKETS ? entered : BUCKETS - 1 + (entered & 1); left > 0; left--) {
        position -= size;
        const older = trail.weightBefore(position);
        const newer = weight - older;
        if (older < margin + unit || newer < margin + unit) continue;
        const change = (sum * older - trail.sumBefore(position) * weight) / (older * newer);
        const gap = towards(sign, change);
        const m = (unit * (weight - 2 * margin)) / ((older - margin) * (newer - margin));
        // Most edges fail on the first term alone, which saves the square root.
        if (gap * gap <= 2 * variance * m * best) continue;
        const d = ((2 * gap) / (root + Math.sqrt(2 * variance + 4 * linear * gap))) ** 2 / m;
        if (d > best) {
          best = d;
          state.rising = change > 0;
        }
      }
    }
    state.evidence = best - penalty;
  }
}
