import assert from 'node:assert/strict';
import { fitAutoregression } from '../../src/core/detectors/auto/autoregression';
import { decompose } from '../../src/core/detectors/auto/decompose';
import { fitScores, scoreOf, ScoreTable } from '../../src/core/detectors/auto/score-table';
import { SeasonCurve } from '../../src/core/detectors/auto/season-curve';
import { findSeasons } from '../../src/core/detectors/auto/seasons';
import { periodogram, powerAt } from '../../src/core/detectors/auto/spectrum';
import { measureWander } from '../../src/core/detectors/auto/wander';
import { Random } from '../../src/core/random';
import { assertNear } from '../support/detectors';
import { autoregressive, DAY, draw, FIVE_MINUTES, noises, wave } from '../support/noise';

function make(length: number, valueAt: (step: number, random: Random) => number): Float64Array {
  const random = new Random('study');
  return Float64Array.from({ length }, (_, step) => valueAt(step, random));
}

describe('the study of a series', () => {
  it('computes a spectrum as its definition does', () => {
    const values = make(21, (_, random) => random.normal());
    const power = periodogram(values, 64);
    for (let k = 1; k <= 32; k++) {
      const along = (part: (angle: number) => number): number =>
        values.reduce((sum, value, i) => sum + value * part((2 * Math.PI * k * i) / 64), 0);
      const expected = along(Math.cos) ** 2 + along(Math.sin) ** 2;
      assertNear(power[k], expected, 1e-9);
      assertNear(powerAt(values, k / 64), expected, 1e-9);
    }
  });

  for (const period of [2, 7, 30.44, 288, 5000]) {
    it(`finds a period of ${period} with no clock, through a trend and missing values`, () => {
      const length = Math.round(Math.max(2000, 8 * period));
      const values = make(length, (step, random) =>
        random.uniform() < 0.05 ? NaN : 2 * wave(step + 0.5, period) + (5 * step) / length + random.normal(),
      );
      const [season] = findSeasons({ values, firstStep: 0 });
      assertNear(season.period, period, Number.isInteger(period) ? 0 : 0.02);
    });
  }

  it('recovers a week’s shape, in phase with the steps, across a large change', () => {
    const shape = (step: number): number => 3 * wave(step, DAY) + 2 * wave(step, 7 * DAY);
    const values = make(28 * DAY, (i, random) => shape(1000 + i) + random.normal() + (i < 5000 ? 0 : 30));
    const { seasons, cuts } = decompose({ values, firstStep: 1000, stepMs: FIVE_MINUTES });
    assert.deepEqual(cuts, [5000]);
    const curve = new SeasonCurve(seasons);
    // Each coefficient has a standard error of 0.016, and a few needless harmonics are kept.
    for (let step = 0; step < 7 * DAY; step += 50) assertNear(curve.at(step), shape(step), 0.35);
  });

  it('seldom finds a season or a change in autocorrelated noise', () => {
    let found = 0;
    for (let seed = 0; seed < 60; seed++) {
      const values = draw(autoregressive(seed % 2 ? 0.9 : 0.99), new Random(`${seed}`), 1500);
      const { seasons, cuts } = decompose({ values, firstStep: 0, stepMs: 3_600_000 });
      found += +(seasons.length + cuts.length > 0);
    }
    assert.ok(found <= 5, `${found} of 60`);
  });

  it('fits an autoregression of the right order', () => {
    let [last, earlier] = [0, 0];
    const values = make(
      10_000,
      (_, random) => ([last, earlier] = [0.5 * last + 0.3 * earlier + random.normal(), last])[0],
    );
    const coefficients = fitAutoregression(values);
    assert.equal(coefficients.length, 2);
    // Three standard errors of √((1 − 0.3²) / n).
    assertNear(coefficients[0], 0.5, 0.03);
    assertNear(coefficients[1], 0.3, 0.03);
  });

  it('does not take a step for autocorrelation', () => {
    const values = make(300, (step, random) => random.normal() + (step < 120 ? 0 : 4));
    const { cuts, coefficients } = decompose({ values, firstStep: 0 });
    assert.deepEqual(cuts, [120]);
    assert.ok((coefficients[0] ?? 0) < 0.2);
  });

  it('scores a lognormal value as its logarithm', () => {
    const table = new ScoreTable();
    fitScores(table, draw(noises.lognormal, new Random('scores'), 20_000).sort(), 1);
    for (const z of [-2, -1, 0, 0.5, 2]) assertNear(scoreOf(table, Math.exp(z)), z, 0.07);
    assert.equal(scoreOf(table, 1e9), 3);
  });

  it('measures how much more the means of correlated noise vary', () => {
    assert.deepEqual(measureWander({ noise: draw(noises.normal, new Random('wander'), 20_000) }), [1]);
    // A mean of k values of AR(1) noise has (1 + φ)/(1 − φ) − 2φ(1 − φ^k)/(k(1 − φ)²) times the variance.
    const factors = measureWander({ noise: draw(autoregressive(0.5), new Random('wander'), 20_000) });
    assertNear(factors[1], 1.5, 0.1);
    assertNear(factors[4], 2.75, 0.3);
  });
});
