import { addRewards, addToScale, discountMoments, noMoments, noRewardScale } from './moments';
import type { Moments, RewardScale } from './moments';
import type { Feedback, Policy, Request } from './policy';

/** The base of policies that judge each arm by the moments of its own rewards, whoever the visitor. */
export abstract class ArmStatistics implements Policy {
  readonly state: { arms: Moments[]; scale: RewardScale };

  constructor(arms: number) {
    this.state = { arms: Array.from({ length: arms }, noMoments), scale: noRewardScale() };
  }

  abstract choose(request: Request): number;

  learn(feedback: Feedback): void {
    addRewards(this.state.arms[feedback.arm], feedback);
    addToScale(this.state.scale, feedback);
  }

  discount(factor: number): void {
    for (const arm of this.state.arms) discountMoments(arm, factor);
    discountMoments(this.state.scale, factor);
  }
}
