import { addRewards, addToScale, noMoments, noRewardScale, scatterOf } from './moments';
import type { Moments, Rewards, RewardScale } from './moments';

/** A batch hides its extremes; they are taken to lie about this many standard deviations from its mean. */
const BATCH_REACH = 3;
/** The most clicks that one reward may be worth, which rewards with no noise at all would otherwise pass. */
const MOST_WORTH = 1e4;

interface Noise extends Moments {
  /** Like `scatter`, but from differences between successive rewards, so that drift is not taken for noise. */
  noise: number;
  latestCount: number;
  latestMean: number;
}

/**
 * Lets methods made for clicks take any reward, by quasi-likelihood (Wedderburn 1974). A reward's place between the
 * lowest and the highest seen stands for a click rate, and it counts as so many clicks as would be equally noisy:
 * one for a sale of a fixed price, and dozens for a bell-shaped reward. Clicks themselves pass through unchanged.
 */
export class RewardRange {
  readonly state: { low: number; high: number; noise: number; scale: RewardScale; arms: Noise[] };

  constructor(arms: number) {
    const noNoise = (): Noise => ({ ...noMoments(), noise: 0, latestCount: 0, latestMean: 0 });
    this.state = {
      low: Infinity,
      high: -Infinity,
      noise: 0,
      scale: noRewardScale(),
      arms: Array.from({ length: arms }, noNoise),
    };
  }

  get low(): number {
    return this.state.scale.binary ? 0 : this.state.low;
  }

  get width(): number {
    return this.state.scale.binary || this.isConstant ? 1 : this.state.high - this.state.low;
  }

  /** Whether all rewards so far were equal, so that `width` is a placeholder. */
  get isConstant(): boolean {
    return this.state.high === this.state.low;
  }

  /** Returns whether `low` or `width` moved. */
  add(index: number, rewards: Rewards): boolean {
    const { state } = this;
    const { count, sum } = rewards;
    const arm = state.arms[index];
    const mean = sum / count;
    const scatter = count === 1 ? 0 : scatterOf(rewards);
    const noise = scatter + ((mean - arm.latestMean) ** 2 * count * arm.latestCount) / (count + arm.latestCount);
    arm.noise += noise;
    arm.latestCount = count;
    arm.latestMean = mean;
    state.noise += noise;
    const wasBinary = state.scale.binary;
    addRewards(arm, rewards);
    addToScale(state.scale, rewards);
    const { binary } = state.scale;
    let low = binary ? Math.floor(mean) : mean;
    let high = binary ? Math.ceil(mean) : mean;
    if (!binary && scatter > 0 && count > 1) {
      const variance = scatter / count;
      // No reward lies further than this from the mean (Samuelson's inequality).
      const furthest = Math.sqrt(variance * (count - 1));
      const reach = Math.min(furthest, BATCH_REACH * Math.sqrt(variance));
      // Sales are mostly zeros. With so little room below the mean, their variance must come from far above it.
      low = mean > 0 ? Math.max(0, mean - reach) : mean - reach;
      high = mean + Math.min(furthest, Math.max(reach, variance / (mean - Math.min(low, state.low))));
    }
    if (low >= state.low && high <= state.high) return wasBinary !== binary;
    state.low = Math.min(state.low, low);
    state.high = Math.max(state.high, high);
    return !binary;
  }

  /** A reward's place in the range, from 0 to 1. */
  place(reward: number): number {
    return Math.min(1, Math.max(0, (reward - this.low) / this.width));
  }

  /** The clicks that one reward is worth, over all arms. */
  typicalWorth(): number {
    const { scale, noise } = this.state;
    return scale.binary ? 1 : this.worthOf(scale, noise);
  }

  /** The same for one arm. It is never above the typical, since an arm that has not sold yet looks too steady. */
  worth(index: number): number {
    const { scale, arms } = this.state;
    if (scale.binary) return 1;
    const arm = arms[index];
    return arm.count > 1 ? Math.min(this.typicalWorth(), this.worthOf(arm, arm.noise)) : this.typicalWorth();
  }

  /** The variance of clicks over that of the rewards. A made-up reward at an extreme keeps early estimates modest. */
  private worthOf({ count, mean, scatter }: Moments, noise: number): number {
    const { low, width } = this;
    const inside = Math.max(0, count * (mean - low) * (low + width - mean) - scatter);
    return Math.min(MOST_WORTH, 1 + inside / (noise + (width * width) / 8));
  }
}
