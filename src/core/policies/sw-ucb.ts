import * as z from 'zod';
import { steps } from '../component';
import { addToScale, noRewardScale, varianceOf, type RewardScale } from './moments';
import { definePolicy, type Feedback, type Policy, type Request } from './policy';

export const swUcb = definePolicy({
  type: 'sw-ucb',
  summary: 'Serves the highest upper confidence bound, judged only on the rewards of a sliding window.',
  reference: 'Garivier and Moulines (2011), On upper-confidence bound policies for switching bandit problems',
  params: {
    window: steps().optional().describe('Steps to remember. By default 2·√(T·ln T), for a run of T steps.'),
    xi: z
      .number()
      .positive()
      .default(0.5)
      .describe('The bound is B·√(xi·ln t / n), where B is two standard deviations of the rewards.'),
  },
  example: { window: 500 },
  create({ window, xi }, { arms, steps: length }) {
    return new SlidingWindowUcb(arms.length, window ?? 1 + 2 * Math.sqrt(length * Math.log(length)), xi);
  },
});

/** The window slides by one block at a time, so that its memory depends on neither its length nor the traffic. */
const BLOCKS = 64;
/** What subtraction leaves of a count, as a share of it, when it should leave nothing. */
const RESIDUE = 1e-9;

class SlidingWindowUcb implements Policy {
  /** Counts and sums of rewards: per arm over the window, and per block and arm in a ring. */
  readonly state: Record<'counts' | 'sums' | 'blockCounts' | 'blockSums', Float64Array> & {
    block: number;
    scale: RewardScale;
  };
  private readonly blocks: number;

  constructor(
    private readonly arms: number,
    private readonly window: number,
    private readonly xi: number,
  ) {
    this.blocks = Math.min(BLOCKS, Math.ceil(window));
    this.state = {
      counts: new Float64Array(arms),
      sums: new Float64Array(arms),
      blockCounts: new Float64Array(this.blocks * arms),
      blockSums: new Float64Array(this.blocks * arms),
      block: 0,
      scale: noRewardScale(),
    };
  }

  choose({ allowed, pending }: Request): number {
    const { counts, sums, scale } = this.state;
    let total = 0;
    for (let arm = 0; arm < this.arms; arm++) total += counts[arm];
    const reach = 4 * varianceOf(scale) * this.xi * Math.log(Math.max(2, total));
    let chosen = -1;
    let best = 0;
    for (let arm = 0; arm < this.arms; arm++) {
      if (!allowed[arm]) continue;
      const mean = counts[arm] > 0 ? sums[arm] / counts[arm] : scale.mean;
      const score = mean + Math.sqrt(reach / (counts[arm] + pending[arm]));
      if (chosen < 0 || score > best) {
        chosen = arm;
        best = score;
      }
    }
    return chosen;
  }

  learn(feedback: Feedback): void {
    const { state, blocks } = this;
    const { arm, count, sum, step } = feedback;
    const block = Math.floor((step * blocks) / this.window);
    for (let next = Math.max(state.block, block - blocks) + 1; next <= block; next++) this.empty(next % blocks);
    state.block = block;
    const at = (block % blocks) * this.arms + arm;
    state.blockCounts[at] += count;
    state.blockSums[at] += sum;
    state.counts[arm] += count;
    state.sums[arm] += sum;
    addToScale(state.scale, feedback);
  }

  discount(factor: number): void {
    const { counts, sums, blockCounts, blockSums } = this.state;
    for (const totals of [counts, sums, blockCounts, blockSums]) totals.set(totals.map((total) => total * factor));
  }

  private empty(slot: number): void {
    const { counts, sums, blockCounts, blockSums } = this.state;
    for (let arm = 0, at = slot * this.arms; arm < this.arms; arm++, at++) {
      counts[arm] -= blockCounts[at];
      sums[arm] -= blockSums[at];
      if (counts[arm] <= RESIDUE * blockCounts[at]) counts[arm] = sums[arm] = 0;
      blockCounts[at] = blockSums[at] = 0;
    }
  }
}
