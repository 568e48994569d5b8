import fc from 'fast-check';
import assert from 'node:assert/strict';
import { policies } from '../../../src/core/policies';
import { Random } from '../../../src/core/random';
import { copyState, decodeState, encodeState, restoreState } from '../../../src/core/state';
import { bell, click, meanOver, play, Player, sale, type Reward, type World } from '../../support/policies';

const NOT_LEARNERS = ['static', 'random'];
const BY_SEGMENT = ['linucb', 'linear-thompson', 'reinforce', 'adaptive'];
const ARMS = 3;

const anyReward = fc.oneof(
  fc.constantFrom(0, 1, 0.1, -3, 1e-9, 1e9),
  fc.integer({ min: -1e6, max: 1e6 }).map((reward) => reward / 1000),
);

/** One turn: a mask, then a batch of two values that need not come from the arm chosen, and perhaps a discount. */
const anyTurn = (reward: fc.Arbitrary<number>) =>
  fc.record({
    mask: fc.integer({ min: 1, max: 2 ** ARMS - 1 }),
    segment: fc.nat(1),
    arm: fc.nat(ARMS - 1),
    count: fc.constantFrom(1, 1, 0.25, 7.5, 1e7),
    rewards: fc.tuple(reward, reward),
    own: fc.boolean(),
    wait: fc.constantFrom(0, 1, 1, 1e6),
    discount: fc.constantFrom(1, 1, 1, 1, 0.5, 0),
  });

/** Plays 300 steps whose rewards depend only on the step, and returns the choices. */
function continuation(player: Player): number[] {
  const random = new Random('continuation');
  return Array.from({ length: 300 }, (_, i) => {
    const arm = player.choose({ step: 400 + i });
    player.learn(arm, sale(0.3 - 0.1 * arm, random), { step: 400 + i });
    return arm;
  });
}

for (const { type } of policies) {
  describe(`policy contract: ${type}`, () => {
    const spec = { type };
    const lateShare = (world: World): number => meanOver(6, (seed) => play(spec, world, seed).lateBestShare);

    it('serves an allowed arm and keeps its state a number, whatever it is fed', () => {
      const turns = fc.oneof(...[anyReward, fc.nat(1)].map((reward) => fc.array(anyTurn(reward), { size: 'medium' })));
      const property = fc.property(turns, (history) => {
        const player = new Player(spec, { arms: ARMS, segments: 2 });
        let step = 0;
        for (const { mask, segment, arm, count, rewards, own, wait, discount } of history) {
          step += wait;
          player.allowed.set(player.allowed.map((_, bit) => (mask >> bit) & 1));
          assert.equal(player.allowed[player.choose({ step, segment })], 1);
          const [a, b] = count > 1 ? rewards : [rewards[0], rewards[0]];
          const batch = { count, sum: (count * (a + b)) / 2, sumOfSquares: (count * (a * a + b * b)) / 2 };
          player.learnBatch(arm, batch, { step, segment }, own);
          if (discount < 1) player.policy.discount?.(discount);
        }
        assert.doesNotMatch(encodeState(player.policy.state), /NaN/);
      });
      fc.assert(property, { seed: 1, numRuns: 100 });
    });

    it('keeps all that it knows in its state', () => {
      const { player } = play(spec, { steps: 400, phases: [[0.1, 0.2, 0.3]], reward: sale });
      const twin = new Player(spec, { arms: ARMS, steps: 400 });
      restoreState(twin.policy.state, decodeState(encodeState(player.policy.state)));
      twin.random.load(player.random.save());
      assert.deepEqual(continuation(twin), continuation(player));
    });

    it('starts afresh when its first state is restored', () => {
      const [used, fresh] = [0, 1].map(() => new Player(spec, { arms: ARMS }));
      const first = copyState(used.policy.state);
      continuation(used);
      restoreState(used.policy.state, first);
      used.random.load(fresh.random.save());
      assert.deepEqual(continuation(used), continuation(fresh));
    });

    if (NOT_LEARNERS.includes(type)) return;

    // Random play gives the best arm a third. The bar of 0.7 leaves room for policies that never stop exploring.
    const worlds: Record<string, World> = {
      clicks: { steps: 2000, phases: [[0.2, 0.6, 0.3]] },
      'sparse sales with noise': { steps: 4000, phases: [[0.03, 0.2, 0.05]], reward: sale },
      'bell-shaped rewards': { steps: 2000, phases: [[-1, -0.6, -0.9]], reward: bell },
      'rewards with no noise': { steps: 2000, phases: [[0.1, 0.3, 0.2]], reward: (mean) => mean },
      'late rewards': { steps: 2000, phases: [[0.2, 0.6, 0.3]], delay: 100 },
      'millions of clicks a step': { steps: 200, phases: [[0.02, 0.021, 0.019]], traffic: 6e6 },
      'late batches of sales': { steps: 400, phases: [[0.02, 0.026, 0.018]], traffic: 24_000, price: 20, delay: 10 },
    };
    for (const [name, world] of Object.entries(worlds)) {
      it(`finds the best arm from ${name}`, () => {
        const share = lateShare(world);
        assert.ok(share > 0.7, `share ${share}`);
      });
    }

    it('chooses alike whatever the scale and offset of rewards', () => {
      const choices = (reward: Reward): number[] => play(spec, { steps: 600, phases: [[0, 0.4, 0.2]], reward }).choices;
      const plain = choices(bell);
      for (const [scale, offset] of [
        [1e-6, 0],
        [1e6, 0],
        [1, 1e6],
        [50, -1000],
      ]) {
        assert.deepEqual(
          choices((mean, random) => scale * bell(mean, random) + offset),
          plain,
        );
      }
    });

    it('splits its first bucket between the arms', () => {
      const { choices } = play(spec, { steps: 3, phases: [[0.02, 0.02, 0.02]], traffic: 120_000, delay: 3 });
      for (let arm = 0; arm < ARMS; arm++) assert.ok(choices.filter((chosen) => chosen === arm).length >= 4);
    });

    it('takes up a new best arm sooner after a discount', () => {
      const regretAfter = (factor: number, seed: number): number => {
        const { player } = play(spec, { steps: 1500, phases: [[0.6, 0.1, 0.1]] }, seed);
        const random = new Random(`after/${seed}`);
        player.policy.discount!(factor);
        return meanOver(200, (i) => {
          const arm = player.choose({ step: 1500 + i });
          player.learn(arm, click([0.6, 0.9, 0.1][arm], random), { step: 1500 + i });
          return arm === 1 ? 0 : 1;
        });
      };
      const [kept, discounted] = [1, 0.01].map((factor) => meanOver(10, (seed) => regretAfter(factor, seed)));
      assert.ok(discounted < 0.85 * kept, `${discounted} against ${kept}`);
    });

    if (!BY_SEGMENT.includes(type)) return;

    it('finds each segment’s own best arm', () => {
      const share = lateShare({ steps: 4000, phases: [[0.2, 0.6, 0.3]], segments: 3 });
      assert.ok(share > 0.7, `share ${share}`);
    });
  });
}
