import assert from 'node:assert/strict';
import type { AlarmEvent } from '../../src/core/events';
import { Random } from '../../src/core/random';
import { History } from '../../src/watch/history';
import { Recovery } from '../../src/watch/recovery';

const STEP_MS = 300_000;
const CHANGE = 2016;
const RETURN = CHANGE + 1000;

/** The step at which the metric is found to be back, after an alarm `delay` steps into a change. */
function resolvedAt(
  valueAt: (step: number, noise: number) => number,
  seed: number,
  alarm: Partial<AlarmEvent> = {},
  delay = 10,
): number | undefined {
  const random = new Random(`recovery ${seed}`);
  const history = new History([{ name: 'x', role: 'metric' }]);
  for (let step = 0; step < RETURN + 1000; step++)
    history.add(step * STEP_MS, Float64Array.of(valueAt(step, random.normal())));
  const event = { metric: 'x', aspect: 'level', changeStep: CHANGE, step: CHANGE + delay, ...alarm } as AlarmEvent;
  const step = new Recovery(history, { from: 0, to: CHANGE }, event).advance(history.length);
  history.close();
  return step;
}

const broken = (step: number): number => Number(step >= CHANGE && step < RETURN);
const SEEDS = [...Array(10).keys()];

describe('a page', () => {
  // A change of d standard deviations is judged on (8 / d)² steps, and at least 5. Each bound is three such windows.
  // For the spread, the absolute value rises by 3.2 and then has a standard deviation of 3.
  const cases: [string, (step: number, noise: number) => number, bound: number, Partial<AlarmEvent>?][] = [
    ['a large drop', (step, noise) => 100 - 20 * broken(step) + noise, 15],
    ['a drop of one standard deviation', (step, noise) => -broken(step) + noise, 200],
    ['a drop long after another', (step, noise) => 50 * Number(step < 900) - 20 * broken(step) + noise, 15],
    ['a rise with no noise', (step) => 0.1 + broken(step), 15],
    [
      'a drop that first mends only by half',
      (step, noise) => -(step < CHANGE + 100 ? 8 : 4) * broken(step) + noise,
      15,
    ],
    [
      'a drop smaller than the daily cycle',
      (step, noise) => 10 * Math.sin((2 * Math.PI * step) / 288) - 4 * broken(step) + noise,
      15,
    ],
    ['a wider spread', (step, noise) => noise * (1 + 4 * broken(step)), 170, { aspect: 'spread' }],
  ];
  for (const [name, valueAt, bound, alarm] of cases) {
    it(`for ${name} resolves soon after the metric is back, and not before`, () => {
      for (const seed of SEEDS) {
        const step = resolvedAt(valueAt, seed, alarm, 30)!;
        assert.ok(step >= RETURN && step <= RETURN + bound, `seed ${seed}: ${step - RETURN} steps after the return`);
      }
    });
  }

  it('for a short, small drop resolves too', () => {
    const dip = (step: number, noise: number): number => noise - Number(step >= CHANGE && step < CHANGE + 100);
    for (const seed of SEEDS) {
      const step = resolvedAt(dip, seed, {}, 20)!;
      assert.ok(step >= CHANGE + 100 && step < CHANGE + 500, `seed ${seed}: step ${step}`);
    }
  });

  it('for a rise in rare events is not resolved by a few quiet steps', () => {
    // 2.3% of normal draws are above 2, and 16% above 1. The alarm comes on three in a row.
    const clicks = (step: number, noise: number): number =>
      Number(noise > 2 - broken(step) || Math.abs(step - CHANGE - 1) <= 1);
    for (const seed of SEEDS) assert.ok(!(resolvedAt(clicks, seed, {}, 2)! < RETURN));
  });

  it('for a false alarm resolves by itself', () => {
    const unlucky = (step: number, noise: number): number => (step >= CHANGE && step <= CHANGE + 10 ? 1.5 : noise);
    for (const seed of SEEDS) assert.ok(resolvedAt(unlucky, seed)! < CHANGE + 400);
  });

  it('does not resolve on missing data, or on a swing past the old level', () => {
    assert.equal(
      resolvedAt((step, noise) => (step < CHANGE ? noise : step < RETURN ? 9 : NaN), 1),
      undefined,
    );
    assert.equal(
      resolvedAt((step, noise) => noise + (step < CHANGE ? 0 : step < RETURN ? 9 : -6), 1),
      undefined,
    );
  });
});
