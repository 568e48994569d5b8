import assert from 'node:assert/strict';
import fc from 'fast-check';
import { auto } from '../../src/core/detectors/auto';
import { Sample } from '../../src/core/detectors/detector';
import { Random } from '../../src/core/random';
import { decodeState, encodeState, restoreState } from '../../src/core/state';
import { assertNear, series, type Alarm } from '../support/detectors';
import { autoregressive, changing, DAY, draw, FIVE_MINUTES, noises, wave, type Noise } from '../support/noise';
import { shop } from '../support/shop';
import { studyAndRun, type Settings } from '../support/studied';

/** A budget under which a false alarm in a few thousand values is under one in a hundred. */
const QUIET = { budget: 1e6 };

function alarmsOn(length: number, valueAt: (step: number, random: Random) => number, settings: Settings = {}): Alarm[] {
  const random = new Random('auto');
  return studyAndRun(
    series(length, (step) => valueAt(step, random)),
    { ...QUIET, ...settings },
  ).alarms;
}

function assertCaughtOnce(alarms: Alarm[], changes: number[], within = 40): void {
  const caught = alarms.map(({ step }, i) => step >= changes[i] && step < changes[i] + within);
  assert.deepEqual(
    caught,
    changes.map(() => true),
    `alarms at ${alarms.map(({ step }) => step)}`,
  );
}

describe('auto', () => {
  for (const [name, noise] of Object.entries<Noise>(noises)) {
    it(`holds its budget on ${name} noise`, () => {
      const { alarms } = studyAndRun(draw(noise, new Random(name), 20_000), { budget: 500, stepMs: noise.stepMs });
      // The budget allows 40, and a Poisson count of that mean is over 60 one time in 800.
      assert.ok(alarms.length <= 60 && alarms.length >= 5, `${alarms.length} false alarms`);
    });

    it(`catches a rise of 3 standard deviations in ${name} noise, once`, () => {
      const { alarms } = studyAndRun(draw(noise, new Random(name), 9000, 7000), { ...QUIET, stepMs: noise.stepMs });
      assertCaughtOnce(alarms, [7000], 60);
      assert.equal(alarms[0].direction, 'up');
    });
  }

  for (const [name, { at, valueAt }] of Object.entries(changing)) {
    it(`catches each change once in ${name}`, () => assertCaughtOnce(alarmsOn(1000, valueAt), at));
    it(`does so with no profile in ${name}`, () => assertCaughtOnce(alarmsOn(1000, valueAt, { studied: 0 }), at));
  }

  it('raises the same alarms at any scale and offset, false ones included', () => {
    const stepsOf = (transform: (value: number) => number): number[] =>
      alarmsOn(5000, (_, random) => transform(random.normal()), { budget: 300 }).map(({ step }) => step);
    const expected = stepsOf((value) => value);
    assert.ok(expected.length > 3);
    assert.deepEqual(
      stepsOf((value) => value * 0.001),
      expected,
    );
    assert.deepEqual(
      stepsOf((value) => value + 1e9),
      expected,
    );
  });

  it('gives the step of a change and the levels on either side', () => {
    const [alarm] = alarmsOn(1000, (step, random) => (step < 600 ? 50 : 40) + random.normal());
    assert.deepEqual([alarm.aspect, alarm.direction, alarm.changeStep], ['level', 'down', 600]);
    // Three standard errors of means of 600 and of 3 values.
    assertNear(alarm.before, 50, 0.13);
    assertNear(alarm.after, 40, 1.8);
  });

  it('tells a change of spread from one of level, either way', () => {
    const alarms = alarmsOn(
      1500,
      (step, random) => (step >= 500 && step < 1000 ? 6 : 1) * (random.uniform() + 1) * (-1) ** random.below(2),
    );
    assert.deepEqual(
      alarms.map(({ aspect, direction }) => `${aspect} ${direction}`),
      ['spread up', 'spread down'],
    );
  });

  it('watches only the direction asked for', () => {
    const { valueAt } = changing['a rise, then a drop'];
    assertCaughtOnce(alarmsOn(1000, valueAt, { direction: 'up' }), [300]);
    assertCaughtOnce(alarmsOn(1000, valueAt, { direction: 'down' }), [600]);
  });

  it('ignores lone outliers, in noise, in autocorrelated noise and in a constant', () => {
    const next = autoregressive(0.8).start(new Random('outliers'));
    const spike = (step: number): number => (step % 371 === 100 ? 1000 : 0);
    assert.deepEqual(
      alarmsOn(3000, (step, random) => random.normal() + spike(step)),
      [],
    );
    assert.deepEqual(
      alarmsOn(3000, (step) => next(step) + spike(step)),
      [],
    );
    assert.deepEqual(
      alarmsOn(3000, (step) => 2 + spike(step)),
      [],
    );
  });

  it('catches a second change soon after the first, whichever way it goes', () => {
    for (const last of [0, 10]) {
      const alarms = alarmsOn(1000, (step, random) => random.normal() + (step < 500 ? 0 : step < 530 ? 5 : last));
      assertCaughtOnce(alarms, [500, 530], 15);
    }
  });

  it('does not take evenly spaced changes for a season', () => {
    const alarms = alarmsOn(3000, (step, random) => random.normal() + 3 * (Math.floor(step / 500) % 2));
    assertCaughtOnce(alarms, [500, 1000, 1500, 2000, 2500]);
  });

  it('works on 50 values', () => {
    assertCaughtOnce(
      alarmsOn(50, (step, random) => random.normal() + (step < 25 ? 0 : 5), { budget: 10_000 }),
      [25],
      10,
    );
  });

  it('is quiet on a random walk until it jumps', () => {
    let position = 0;
    assertCaughtOnce(
      alarmsOn(3000, (step, random) => (position += random.normal() + (step === 2000 ? 30 : 0))),
      [2000],
      10,
    );
  });

  it('is quiet on a steady trend, with or without a season, and says that it found one', () => {
    for (const swing of [0, 4]) {
      const random = new Random('trend');
      const values = series(4000, (step) => 0.003 * step + swing * wave(step, 24) + random.normal());
      const { alarms, found } = studyAndRun(values, QUIET);
      assert.deepEqual(alarms, []);
      assert.equal(found.filter((phrase) => phrase.startsWith('a trend')).length, 1);
    }
  });

  it('catches a drop from a rising trend, and gives the level that the trend would have had', () => {
    const alarms = alarmsOn(400, (step, random) => 0.3 * step - (step < 200 ? 0 : 8) + random.normal());
    assertCaughtOnce(alarms, [200], 10);
    const [{ direction, changeStep, step, before }] = alarms;
    assert.deepEqual([direction, changeStep], ['down', 200]);
    // Three standard errors of a mean of three values.
    assertNear(before, (0.3 * (200 + step)) / 2, 1.8);
  });

  it('catches the turn of a trend, of a random walk and of a counter', () => {
    let position = 0;
    const shapes = [
      (step: number, random: Random) => 0.5 * Math.max(0, step - 150) + random.normal(),
      (step: number, random: Random) => (position += random.normal() + (step < 150 ? 1.5 : -1.5)),
      (step: number) => 0.1 * step + 0.6 * Math.max(0, step - 150),
    ];
    for (const valueAt of shapes) {
      const alarms = alarmsOn(300, valueAt);
      assertCaughtOnce(alarms, [150], 20);
      assertNear(alarms[0].changeStep, 150, 5);
    }
  });

  it('gives the levels around a change that is older than the values it keeps', () => {
    const random = new Random('old');
    const values = series(120_000, (step) => 5 + random.normal() + (step < 60_000 ? 0 : 0.05));
    const [{ step, changeStep, before, after }] = studyAndRun(values, { ...QUIET, studied: 20_000 }).alarms;
    const meanOf = (from: number, to: number): number => values.slice(from, to).reduce((a, b) => a + b) / (to - from);
    assert.ok(step - changeStep > 2048);
    // Up to 2,048 values next to the change are left out, which moves a mean of n by about √2048 / n.
    assertNear(before, meanOf(0, changeStep), (3 * 45) / changeStep);
    assertNear(after, meanOf(changeStep, step + 1), (3 * 45) / (step - changeStep));
  });

  it('is quiet on series with no noise: a constant, a counter and a wave', () => {
    for (const valueAt of [() => 0.1, (step: number) => 1.7e9 + 0.1 * step, (step: number) => wave(step, 50)]) {
      assert.deepEqual(alarmsOn(2000, valueAt), []);
    }
  });

  it('sees a fall in a share that is usually full as a fall', () => {
    const alarms = alarmsOn(6000, (step, random) => +(random.uniform() < (step < 4000 ? 0.99 : 0.8)), {
      direction: 'down',
    });
    assertCaughtOnce(alarms, [4000], 100);
    assert.ok(alarms[0].direction === 'down' && alarms[0].after < alarms[0].before);
  });

  it('alarms once when a change that the study never saw scales the season too', () => {
    const valueAt = (step: number, random: Random): number =>
      (100 + 50 * wave(step, DAY)) * (step < 6000 ? 1 : 0.6) + 2 * random.normal();
    assertCaughtOnce(alarmsOn(9000, valueAt, { studied: 5000, stepMs: FIVE_MINUTES }), [6000]);
  });

  it('keeps a season in phase across absent rows', () => {
    const slips = Float64Array.from({ length: 2000 }, (_, row) => 5 * Math.floor(row / 97));
    const valueAt = (row: number, random: Random): number =>
      20 * wave(row + slips[row], 24) + random.normal() + (row < 1500 ? 0 : 2);
    assertCaughtOnce(alarmsOn(2000, valueAt, { slips, stepMs: 3_600_000 }), [1500]);
  });

  it('keeps a shop’s four rates to 18 pages a year, and sees a 10% drop within hours', () => {
    const settings = { stepMs: 900_000, budget: 4 * 30 * 96 };
    const dropAt = 365 * 96;
    const alarms = shop(
      { days: 367, bucketsPerHour: 4, shares: [0.4, 0.3, 0.2, 0.1], dropAt },
      new Random('year'),
    ).flatMap(
      ({ purchases, exposure }) =>
        studyAndRun(
          purchases.map((count, step) => count / exposure[step]),
          { ...settings, weights: exposure },
        ).alarms,
    );
    const steps = alarms.map(({ step }) => step);
    assert.ok(steps.filter((step) => step < dropAt).length <= 18);
    assert.ok(steps.some((step) => step >= dropAt && step < dropAt + 4 * 9));
  });

  it('says what it found', () => {
    const found = (name: keyof typeof noises): string[] =>
      studyAndRun(draw(noises[name], new Random(name), 10_000), { stepMs: FIVE_MINUTES }).found;
    assert.deepEqual(found('normal'), ['independent noise, with no cycle']);
    assert.deepEqual(found('daily and weekly'), ['a daily cycle', 'a weekly cycle']);
    assert.deepEqual(found('Student-t(3)'), ['heavy tails or outliers']);
    assert.deepEqual(studyAndRun([NaN, NaN]).found, ['no values']);
    assert.deepEqual(found('2% clicks'), ['yes-or-no values']);
    assert.match(found('AR(1) 0.9')[0], /^autocorrelation of 0\.(89|90|91)$/);
  });

  it('goes on alike from a saved state, with what it has studied by itself', () => {
    const values = draw(noises['AR(1) 0.9'], new Random('saved'), 900);
    const create = () => auto.create({ warmup: 8 }, { metrics: ['value'], direction: 'both', weighted: false });
    const [first, second] = [create(), create()];
    const sample = new Sample(1);
    values.forEach((value, step) => {
      Object.assign(sample, { value, step });
      if (step === 400) restoreState(second.state, decodeState(encodeState(first.state)));
      const expected = first.observe(sample);
      if (step >= 400) assert.equal(second.observe(sample), expected);
    });
  });

  it('gives finite evidence and findings on any values', () => {
    const value = fc.oneof(fc.double({ min: -1e15, max: 1e15 }), fc.constantFrom(0, 1, 100, NaN), fc.nat(5));
    const stretches = fc.array(fc.tuple(fc.array(value, { minLength: 1, maxLength: 7 }), fc.nat(40)), { maxLength: 8 });
    const property = fc.property(stretches, fc.boolean(), fc.boolean(), (parts, hasProfile, isRate) => {
      const values = parts.flatMap(([pattern, repeats]) => Array<number[]>(repeats).fill(pattern).flat());
      const weights = isRate ? Float64Array.from(values, (_, step) => 0.5 + (step % 11)) : undefined;
      const { alarms } = studyAndRun(values, { budget: 100, weights, studied: hasProfile ? values.length : 0 });
      for (const { step, changeStep, before, after } of alarms) {
        assert.ok(Number.isFinite(before + after) && changeStep >= 0 && changeStep <= step);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
