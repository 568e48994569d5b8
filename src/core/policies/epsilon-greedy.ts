import { probability } from '../component';
import type { Random } from '../random';
import { ArmStatistics } from './arm-statistics';
import { definePolicy, type Request } from './policy';
import { anyAllowed } from './random';

export const epsilonGreedy = definePolicy({
  type: 'epsilon-greedy',
  summary: 'Serves the arm with the best mean so far, but for a fixed share of traffic that goes to any arm.',
  reference: 'Sutton and Barto (2018), Reinforcement Learning: An Introduction, §2.2',
  params: { epsilon: probability().default(0.1).describe('Share of traffic that explores.') },
  example: { epsilon: 0.1 },
  create: ({ epsilon }, { arms, random }) => new EpsilonGreedy(arms.length, epsilon, random),
});

class EpsilonGreedy extends ArmStatistics {
  constructor(
    arms: number,
    private readonly epsilon: number,
    private readonly random: Random,
  ) {
    super(arms);
  }

  choose({ allowed, pending }: Request): number {
    if (this.random.uniform() < this.epsilon) return anyAllowed(allowed, this.random);
    const { arms, scale } = this.state;
    let chosen = -1;
    let best = 0;
    let ties = 0;
    for (let arm = 0; arm < arms.length; arm++) {
      if (!allowed[arm]) continue;
      const { count, mean } = arms[arm];
      const score = count > 0 ? mean : pending[arm] > 0 ? scale.mean : Infinity;
      if (chosen < 0 || score > best) {
        chosen = arm;
        best = score;
        ties = 1;
      } else if (score === best && this.random.below(++ties) === 0) chosen = arm;
    }
    return chosen;
  }
}
