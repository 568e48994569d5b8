import * as z from 'zod';
import { steps } from '../component';
import { normalQuantile } from '../math/normal';
import type { Feedback } from '../policies/policy';
import { defineRestore, type Restore } from './restore';

/** Fewer impressions than this give no usable variance. */
const FEWEST = 20;

export const probe = defineRestore({
  type: 'probe',
  summary:
    'Gives the primary a share of traffic, and restores it once it is shown to earn about as much as the fallback.',
  params: {
    share: z.number().gt(0).lt(1).default(0.3).describe('Share of traffic for the primary.'),
    confidence: z.number().min(0.5).lt(1).default(0.95).describe('Level of the one-sided test, made at every step.'),
    tolerance: z
      .number()
      .nonnegative()
      .default(0.05)
      .describe('Shortfall to accept, as a share of the fallback’s reward.'),
    memory: steps(100).default(1000).describe('Steps over which evidence fades, since the primary is still learning.'),
  },
  example: { share: 0.3 },
  create: (params) => new Probe(params),
});

class Probe implements Restore {
  readonly state = { primary: { count: 0, sum: 0, squares: 0 }, fallback: { count: 0, sum: 0, squares: 0 } };
  readonly primaryShare: number;
  private readonly critical: number;

  constructor(private readonly params: { share: number; confidence: number; tolerance: number; memory: number }) {
    this.primaryShare = params.share;
    this.critical = normalQuantile(params.confidence);
  }

  observe({ own, count, sum, sumOfSquares }: Feedback): void {
    const side = own ? this.state.primary : this.state.fallback;
    side.count += count;
    side.sum += sum;
    side.squares += sumOfSquares;
  }

  due(): string | undefined {
    const { primary, fallback } = this.state;
    this.fade(primary);
    this.fade(fallback);
    const enough = Math.min(FEWEST, (this.params.memory * Math.min(this.params.share, 1 - this.params.share)) / 2);
    if (Math.min(primary.count, fallback.count) < enough) return undefined;
    const [ours, theirs] = [primary.sum / primary.count, fallback.sum / fallback.count];
    // The variance is pooled: with sparse rewards, a side that has earned nothing yet would seem to have none.
    const count = primary.count + fallback.count;
    const variance = Math.max(
      0,
      (primary.squares + fallback.squares) / count - ((primary.sum + fallback.sum) / count) ** 2,
    );
    const lead = ours - theirs + this.params.tolerance * Math.abs(theirs);
    if (lead <= this.critical * Math.sqrt(variance / primary.count + variance / fallback.count)) return undefined;
    return `the primary earned ${ours.toPrecision(3)} an impression, and the fallback ${theirs.toPrecision(3)}`;
  }

  private fade(side: Probe['state']['primary']): void {
    const kept = 1 - 1 / this.params.memory;
    side.count *= kept;
    side.sum *= kept;
    side.squares *= kept;
  }
}
