import assert from 'node:assert/strict';
import { Random } from '../../../src/core/random';
import { encodeState } from '../../../src/core/state';
import { bell, click, meanOver, play, Player, sale, type Reward, type World } from '../../support/policies';

const adaptive = { type: 'adaptive' };
const lognormal: Reward = (mean, random) => mean * Math.exp(random.normal() - 0.5);

describe('adaptive', () => {
  // The arm being served never changes, so no alarm on reward could ring. Staying with it gives a share of 0.
  const unplayed = [
    [0.2, 0.05, 0.05],
    [0.2, 0.05, 0.6],
  ];
  const worlds: Record<string, World> = {
    clicks: { steps: 6000, phases: unplayed },
    sales: { steps: 6000, phases: unplayed, reward: sale },
    'bell-shaped rewards': { steps: 6000, phases: unplayed, reward: bell },
    'late batches': { steps: 600, phases: unplayed, traffic: 12_000, delay: 10 },
  };
  for (const [name, world] of Object.entries(worlds)) {
    it(`finds that an unplayed arm got better, from ${name}`, () => {
      const share = meanOver(10, (seed) => play(adaptive, world, seed).lateBestShare);
      assert.ok(share > 0.8, `share ${share}`);
    });
  }

  it('takes up the best of 60 arms when the leader fails', () => {
    const rates = (first: number): number[] => [first, ...Array(58).fill(0.1), 0.5];
    const share = meanOver(
      3,
      (seed) => play(adaptive, { steps: 6000, phases: [rates(0.9), rates(0.1)] }, seed).lateBestShare,
    );
    assert.ok(share > 0.8, `share ${share}`);
  });

  it('retries arms seldom where heavy traffic shows them all to be alike', () => {
    const world = { steps: 400, phases: [[0.02, 0.021, 0.019, 0.0195]], traffic: 1.2e6 };
    const share = meanOver(3, (seed) => play(adaptive, world, seed).lateBestShare);
    assert.ok(share > 0.98, `share ${share}`);
  });

  describe('when all arms swing by ±25% every 100 steps', () => {
    const swinging = (rates: (step: number) => number[]): World => ({
      steps: 1200,
      traffic: 24_000,
      phases: Array.from({ length: 1200 }, (_, step) =>
        rates(step).map((rate) => rate * (1 + 0.25 * Math.sin((2 * Math.PI * step) / 100))),
      ),
    });

    it('keeps to the best arm, and stops reporting the swing', () => {
      for (let seed = 0; seed < 3; seed++) {
        const world = swinging(() => [0.03, 0.036, 0.031, 0.028]);
        const { lateBestShare, player } = play(adaptive, world, seed);
        assert.ok(lateBestShare > 0.9, `share ${lateBestShare}`);
        // The last 6 cycles have 12 rises and falls, each of them many standard errors.
        const late = player.beliefs.filter(({ changeStep }) => changeStep >= 600);
        assert.ok(late.length <= 2, `${late.length} reports`);
      }
    });

    it('still reports the fall of one arm, at the levels that it then has', () => {
      const world = swinging((step) => [0.03, step < 825 ? 0.036 : 0.018, 0.025]);
      const { lateBestShare, player } = play(adaptive, world);
      const fall = player.beliefs.find(({ arm, changeStep }) => arm === 1 && Math.abs(changeStep - 825) <= 1);
      // Step 825 is a peak. `after` rests on a few batches of 45 clicks, so its error is about 10%.
      assert.ok(fall && Math.abs(fall.before / 0.045 - 1) < 0.1 && Math.abs(fall.after / 0.0225 - 1) < 0.3);
      assert.ok(lateBestShare > 0.9, `share ${lateBestShare}`);
    });
  });

  it('reports a change once, with its step and its levels in reward units', () => {
    const phases = [
      [100, 90],
      [98, 90],
    ];
    const { beliefs } = play(adaptive, { steps: 2000, phases, reward: bell }).player;
    assert.equal(beliefs.length, 1);
    const [{ arm, changeStep, before, after }] = beliefs;
    assert.equal(arm, 0);
    // Changes are dated to 4 impressions. Noise of 0.3 gives `after`, from a few rewards, an error of about 0.15.
    assert.ok(Math.abs(changeStep - 1000) <= 4, `step ${changeStep}`);
    assert.ok(Math.abs(before - 100) < 0.05 && Math.abs(after - 98) < 0.8, `${before} to ${after}`);
  });

  it('reports a change in the one segment that had it', () => {
    const player = new Player(adaptive, { arms: 2, segments: 2 });
    const random = new Random('segments');
    for (let step = 0; step < 4000; step++) {
      const segment = step % 2;
      const arm = player.choose({ step, segment });
      const rate = arm === 0 ? 0.4 : segment === 1 && step >= 2000 ? 0.1 : 0.9;
      player.learn(arm, click(rate, random), { step, segment });
    }
    assert.deepEqual(
      player.beliefs.map(({ arm, segment }) => [arm, segment]),
      [[1, 1]],
    );
    assert.deepEqual([player.choose({ step: 4000, segment: 0 }), player.choose({ step: 4000, segment: 1 })], [1, 0]);
  });

  for (const [name, reward] of Object.entries({ click, sale, bell, lognormal })) {
    it(`reports a change in few steady runs: ${name}`, () => {
      const steady = { steps: 4000, phases: [[0.1, 0.07, 0.04]], reward };
      const reports = meanOver(20, (seed) => play(adaptive, steady, seed).player.beliefs.length);
      assert.ok(reports <= 0.2, `${reports} a run`);
    });
  }

  it('is not told the length of the run', () => {
    const choices = (steps: number): number[] => {
      const player = new Player(adaptive, { arms: 3, steps });
      const random = new Random('horizon');
      return Array.from({ length: 1000 }, (_, step) => {
        const arm = player.choose({ step });
        player.learn(arm, click(0.3 + 0.05 * arm, random), { step });
        return arm;
      });
    };
    assert.deepEqual(choices(1000), choices(1e9));
  });

  it('keeps a state of the same size however long it runs', () => {
    const numbers = (steps: number): number =>
      encodeState(play(adaptive, { steps, phases: unplayed }).player.policy.state).split(',').length;
    assert.equal(numbers(20_000), numbers(10));
  });
});
