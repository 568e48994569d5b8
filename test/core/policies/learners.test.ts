import assert from 'node:assert/strict';
import { Random } from '../../../src/core/random';
import { copyState } from '../../../src/core/state';
import { click, meanOver, play, Player, sale } from '../../support/policies';

const dot = (a: number[], b: number[]): number => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** Solves matrix·x = target by Gauss–Jordan elimination. */
function solve(matrix: number[][], target: number[]): number[] {
  const rows = matrix.map((row, i) => [...row, target[i]]);
  rows.forEach((_, i) => {
    rows[i] = rows[i].map((value) => value / rows[i][i]);
    for (const j of rows.keys()) if (j !== i) rows[j] = rows[j].map((value, k) => value - rows[j][i] * rows[i][k]);
  });
  return rows.map((row) => row.at(-1)!);
}

describe('linucb', () => {
  it('makes the choices of the textbook algorithm, through a discount too', () => {
    const [arms, size, alpha, factor] = [4, 5, 1.5, 0.1];
    const player = new Player({ type: 'linucb', alpha, intercept: false }, { arms, features: size });
    const random = new Random('textbook');
    const vector = (value: (i: number) => number): number[] => Array.from({ length: size }, (_, i) => value(i));
    const models = Array.from({ length: arms }, () => ({
      gram: vector((i) => i).map((i) => vector((j) => (i === j ? 1 : 0))),
      moment: vector(() => 0),
    }));
    for (let step = 0; step < 400; step++) {
      const x = vector(() => random.normal());
      const scores = models.map(
        ({ gram, moment }) => dot(solve(gram, moment), x) + alpha * dot(solve(gram, x), x) ** 0.5,
      );
      const arm = scores.indexOf(Math.max(...scores));
      assert.equal(player.choose({ features: x }), arm, `step ${step}`);
      const reward = x[arm] + random.normal();
      player.learn(arm, reward, { features: x });
      const { gram, moment } = models[arm];
      models[arm] = {
        gram: gram.map((row, i) => vector((j) => row[j] + x[i] * x[j])),
        moment: vector((i) => moment[i] + reward * x[i]),
      };
      if (step !== 200) continue;
      player.policy.discount!(factor);
      for (const model of models) {
        model.gram = model.gram.map((row, i) => vector((j) => factor * row[j] + (i === j ? 1 - factor : 0)));
        model.moment = model.moment.map((value) => factor * value);
      }
    }
  });
});

// Shares of 2,000 draws have a standard error of at most 0.011.
describe('thompson', () => {
  it('serves an arm with the probability that it is the best', () => {
    const player = new Player({ type: 'thompson' }, { arms: 2 });
    player.learn(0, 1);
    player.learn(1, 0);
    // P(Beta(2, 1) > Beta(1, 2)) = ∫ 2x(2x − x²) dx = 5/6.
    assert.ok(Math.abs(player.shareOf(0) - 5 / 6) < 0.03);
  });

  it('does not write off an arm whose first rewards were all noise', () => {
    // The best arm sells once in 20, so its first ten rewards show no sale in 60% of runs.
    const world = { steps: 6000, phases: [[0.02, 0.05]], reward: sale };
    const stuck = meanOver(30, (seed) => (play({ type: 'thompson' }, world, seed).lateBestShare < 0.5 ? 1 : 0));
    assert.equal(stuck, 0);
  });
});

describe('epsilon-greedy', () => {
  it('spreads epsilon over the allowed arms', () => {
    const player = new Player({ type: 'epsilon-greedy', epsilon: 0.4 }, { arms: 3 });
    [3, 2, 1].forEach((reward, arm) => player.learn(arm, reward));
    player.allowed[0] = 0;
    assert.ok(Math.abs(player.shareOf(2) - 0.2) < 0.03);
  });
});

describe('sw-ucb', () => {
  it('retries an arm just when its last reward leaves the window', () => {
    const player = new Player({ type: 'sw-ucb', window: 10, xi: 1e-6 }, { arms: 2 });
    const served = Array.from({ length: 30 }, (_, step) => {
      const arm = player.choose({ step });
      player.learn(arm, arm, { step });
      return arm;
    });
    assert.deepEqual(
      [...served.keys()].filter((step) => served[step] === 0),
      [0, 11, 22],
    );
  });
});

describe('glr-klucb', () => {
  it('reports a fall in sales, in reward units, and nothing else', () => {
    const phases = [
      [0.5, 0.01],
      [0.1, 0.01],
    ];
    const { beliefs } = play({ type: 'glr-klucb' }, { steps: 4000, phases, reward: sale }).player;
    assert.equal(beliefs.length, 1);
    const [{ arm, changeStep, before, after }] = beliefs;
    // Means of 10 and 2, with standard errors of 0.22 and, from some 40 rewards, 1.
    assert.ok(arm === 0 && Math.abs(changeStep - 2000) < 20 && Math.abs(before - 10) < 0.7 && Math.abs(after - 2) < 3);
  });
});

describe('reinforce', () => {
  const swaps = (every: number) => ({
    steps: 20_000,
    phases: Array.from({ length: 20_000 / every }, (_, phase) => (phase % 2 ? [0.4, 0.6] : [0.6, 0.4])),
  });

  it('has a best rate that grows with the speed of drift', () => {
    const rates = [0.01, 0.03, 0.1, 0.3, 1, 3];
    const bestRate = (every: number): number => {
      const regrets = rates.map((rate) =>
        meanOver(3, (seed) => play({ type: 'reinforce', rate }, swaps(every), seed).regret),
      );
      return rates[regrets.indexOf(Math.min(...regrets))];
    };
    const [still, slow, fast] = [20_000, 5000, 250].map(bestRate);
    assert.ok(still <= slow && slow <= fast && still < fast, `${still}, ${slow}, ${fast}`);
  });

  it('learns under a boost as at the higher rate', () => {
    const [boosted, faster] = [0.05, 0.2].map((rate) => new Player({ type: 'reinforce', rate }, { arms: 2 }));
    boosted.policy.boost!(4);
    for (const player of [boosted, faster]) [0, 1, 1, 0].forEach((arm) => player.learn(arm, arm));
    assert.deepEqual({ ...copyState(boosted.policy.state), boost: 1 }, faster.policy.state);
  });

  it('is not won over to a worse arm by a fallback that serves nothing else', () => {
    const { player } = play({ type: 'reinforce' }, { steps: 2000, phases: [[0.3, 0.6]] });
    const random = new Random('fallback');
    for (let step = 0; step < 5000; step++) player.learn(0, click(0.3, random), {}, false);
    assert.ok(player.shareOf(1) > 0.9);
  });
});
