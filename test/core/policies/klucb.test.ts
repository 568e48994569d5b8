import assert from 'node:assert/strict';
import { bernoulliDivergence } from '../../../src/core/math/divergence';
import { Random } from '../../../src/core/random';
import { click, Player } from '../../support/policies';

const total = (values: number[]): number => values.reduce((a, b) => a + b, 0);

function boundByBisection(rate: number, budget: number): number {
  let [low, high] = [rate, 1];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (bernoulliDivergence(rate, middle) < budget) low = middle;
    else high = middle;
  }
  return low;
}

function ratioOverAllSplits(clicks: number[]): number {
  const [count, sum] = [clicks.length, total(clicks)];
  let best = 0;
  for (let early = 1, hits = clicks[0]; early < count; hits += clicks[early++]) {
    const late = count - early;
    const ratio =
      early * bernoulliDivergence(hits / early, sum / count) +
      late * bernoulliDivergence((sum - hits) / late, sum / count);
    best = Math.max(best, ratio);
  }
  return best;
}

describe('the shortcuts of KL-UCB', () => {
  it('serve an arm with the highest bound', () => {
    const player = new Player({ type: 'klucb' }, { arms: 8 });
    const random = new Random('bounds');
    const seen = Array.from({ length: 8 }, (): number[] => []);
    for (let step = 0; step < 1500; step++) {
      const arm = player.choose({ step });
      const bounds = seen.map((clicks) =>
        clicks.length === 0 ? 2 : boundByBisection(total(clicks) / clicks.length, Math.log(step) / clicks.length),
      );
      assert.ok(bounds[arm] > Math.max(...bounds) - 1e-6, `step ${step}`);
      seen[arm].push(click(0.2 + 0.02 * arm, random));
      player.learn(arm, seen[arm].at(-1)!, { step });
    }
  });

  it('restart an arm just when some split of its rewards passes the threshold', () => {
    const delta = 0.1;
    const player = new Player({ type: 'glr-klucb', delta }, { arms: 1 });
    const random = new Random('splits');
    let clicks: number[] = [];
    let restarts = 0;
    for (let step = 0; step < 4000; step++) {
      clicks.push(click([0, 0.3, 0.9, 1, 0.5, 0.02][Math.floor(step / 200) % 6], random));
      player.learn(0, clicks.at(-1)!, { step });
      if (ratioOverAllSplits(clicks) > Math.log((3 * clicks.length ** 1.5) / delta)) {
        clicks = [];
        restarts++;
      }
      assert.equal(player.beliefs.length, restarts, `step ${step}`);
    }
    assert.ok(restarts >= 10);
  });
});
