import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { DetectorDefinition } from '../../src/core/detectors/detector';
import { glr as definition } from '../../src/core/detectors/glr';
import { Random } from '../../src/core/random';
import { alarms, alarmSteps, assertNear, evidence, series } from '../support/detectors';
import { shop } from '../support/shop';
import { studyAndRun } from '../support/studied';

const glr = definition as DetectorDefinition;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const xLogX = (x: number, of: number): number => (x > 1e-12 ? x * Math.log(x / of) : 0);

/** The maximised log likelihood of one stretch, less terms that a split does not change. */
const likelihoods = {
  normal: (total: number, weight: number) => (total * total) / weight,
  poisson: (total: number, weight: number) => xLogX(total, weight),
  bernoulli: (total: number, weight: number) => xLogX(total, weight) + xLogX(weight - total, weight),
};
type Family = keyof typeof likelihoods;

function bruteForce(family: Family, values: number[], weights: number[], sign: number): number {
  const totals = values.map((value, i) => value * weights[i]);
  const part = (from: number, to?: number): [number, number] => [
    sum(totals.slice(from, to)),
    sum(weights.slice(from, to)),
  ];
  const whole = likelihoods[family](...part(0));
  let best = 0;
  for (let at = 1; at < values.length; at++) {
    const [early, late] = [part(0, at), part(at)];
    if (sign * (late[0] / late[1] - early[0] / early[1]) < 0) continue;
    best = Math.max(best, likelihoods[family](...early) + likelihoods[family](...late) - whole);
  }
  if (family !== 'normal') return best;
  const squares = sum(totals.map((total, i) => total * values[i])) - whole;
  return (-(values.length - 3) / 2) * Math.log(1 - best / squares);
}

describe('glr', () => {
  const draws: Record<Family, (random: Random, level: number) => number> = {
    normal: (random, level) => random.normal() + 3 * level,
    poisson: (random, level) => Math.floor(random.gamma(1 + 4 * level)),
    bernoulli: (random, level) => +(random.uniform() < 0.2 + 0.6 * level),
  };
  for (const family of ['normal', 'poisson', 'bernoulli'] as const) {
    it(`equals a search over every change time, for ${family} data with exposures`, () => {
      const directions = fc.constantFrom(['up', 1] as const, ['down', -1] as const, ['both', 0] as const);
      const property = fc.property(fc.nat(), fc.nat(80), directions, (seed, at, [direction, sign]) => {
        const random = new Random(`${seed}`);
        const values = series(80, (step) => draws[family](random, (+(step >= at) + seed) % 2));
        const weights = series(80, () => 1 + random.below(3));
        const found = evidence(glr, { family, direction, weights }, values);
        for (let n = 20; n <= 80; n += 6) {
          assertNear(found[n - 1], bruteForce(family, values.slice(0, n), weights.slice(0, n), sign), 1e-7);
        }
      });
      fc.assert(property, { seed: 1, numRuns: 40 });
    });
  }

  it('gives the step of the change and the levels on either side', () => {
    // Three ones after 500 zeros give 3·ln(503/3) + 500·ln(503/500) = 18.4 nats; two give 13.1.
    const found = alarms(
      glr,
      { threshold: 15 },
      series(1000, (step) => +(step >= 500)),
    );
    assert.deepEqual(found, [{ step: 502, changeStep: 500, direction: 'up', aspect: 'level', before: 0, after: 1 }]);
  });

  it('raises the same alarms at any scale and offset', () => {
    const random = new Random('scale');
    const values = series(3000, (step) => random.normal() + (step >= 1000 && step < 2000 ? 1 : 0));
    const expected = alarmSteps(glr, { threshold: 10 }, values);
    assert.ok(expected.length >= 2);
    assert.deepEqual(
      alarmSteps(
        glr,
        { threshold: 10 },
        values.map((value) => value * 0.001),
      ),
      expected,
    );
    assert.deepEqual(
      alarmSteps(
        glr,
        { threshold: 10 },
        values.map((value) => value + 1e9),
      ),
      expected,
    );
  });

  it('has no evidence on a constant, or during its warm-up', () => {
    assert.equal(
      Math.max(
        ...evidence(
          glr,
          {},
          series(200, () => 0.1),
        ),
      ),
      0,
    );
    const found = evidence(
      glr,
      { warmup: 50 },
      series(50, (step) => +(step >= 25)),
    );
    assert.equal(
      found.findIndex((value) => value > 0),
      49,
    );
  });

  it('stays close to exact on a curve, whose every point is a corner of the hull', () => {
    const values = series(600, (step) => step ** 2 + 0.5);
    const exact = bruteForce(
      'normal',
      values,
      series(600, () => 1),
      1,
    );
    assertNear(evidence(glr, { direction: 'up' }, values)[599] / exact, 1, 0.1);
  });

  it('does not take rare clicks for the far tail of a normal', () => {
    const random = new Random('clicks');
    const clicks = series(50_000, () => +(random.uniform() < 0.02));
    assert.ok(alarmSteps(glr, { threshold: 14 }, clicks).length <= 1);
    assert.ok(alarmSteps(glr, { threshold: 14, family: 'normal' }, clicks).length > 20);
  });

  it('sees a 10% drop in a rate, and not its cycles or its surges of traffic', () => {
    const dropAt = 55 * 96;
    const [{ purchases, exposure }] = shop({ days: 60, bucketsPerHour: 4, shares: [0.4], dropAt }, new Random('shop'));
    const rates = purchases.map((count, step) => count / exposure[step]);
    const { alarms: found } = studyAndRun(rates, {
      definition: glr,
      threshold: 13,
      weights: exposure,
      stepMs: 900_000,
    });
    assert.equal(found[0].direction, 'down');
    assert.ok(found[0].step >= dropAt && found[0].step < dropAt + 48, `alarm at ${found[0].step}`);
  });
});
