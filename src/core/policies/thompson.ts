import type { Random } from '../random';
import { ArmStatistics } from './arm-statistics';
import { definePolicy, type Request } from './policy';
import { posteriorScore } from './posterior';

export const thompson = definePolicy({
  type: 'thompson',
  summary: 'Serves each arm with the probability that it is the best; for clicks, money or any other reward.',
  reference: 'Thompson (1933), On the likelihood that one unknown probability exceeds another',
  params: {},
  example: {},
  create: (_params, { arms, random }) => new Thompson(arms.length, random),
});

export class Thompson extends ArmStatistics {
  constructor(
    arms: number,
    private readonly random: Random,
  ) {
    super(arms);
  }

  choose({ allowed }: Request): number {
    const { arms, scale } = this.state;
    let chosen = -1;
    let best = 0;
    for (let arm = 0; arm < arms.length; arm++) {
      if (!allowed[arm]) continue;
      const score = posteriorScore(arms[arm], scale, this.random.normal());
      if (chosen < 0 || score > best) {
        chosen = arm;
        best = score;
      }
    }
    return chosen;
  }
}
