import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fitBaseline, type Baseline } from '../../src/core/baseline/fit';
import { BaselineSampler } from '../../src/core/baseline/sampler';
import { cusum } from '../../src/core/detectors/cusum';
import type { History } from '../../src/core/detectors/detector';
import { ewma } from '../../src/core/detectors/ewma';
import { Random } from '../../src/core/random';
import { copyState, restoreState } from '../../src/core/state';
import { alarms, assertNear, evidence, series } from '../support/detectors';

type Generator = (random: Random, step: number, previous: number) => number;

const normal: Generator = (random) => random.normal();
const clicks: Generator = (random) => Number(random.uniform() < 0.02);
const day = (step: number) => Math.sin((2 * Math.PI * step) / 100);

function generate(generator: Generator, length: number, seed = 'history'): number[] {
  const random = new Random(seed);
  let previous = 0;
  return series(length, (step) => (previous = generator(random, step, previous)));
}

function history(values: number[], weights?: number[]): History {
  return { values: Float64Array.from(values), weights: weights && Float64Array.from(weights), firstStep: 0 };
}

/** Each column's values, then each column's weights. */
function draw(baseline: Baseline, length: number, seed = 'sampler'): number[][] {
  const sampler = new BaselineSampler(structuredClone(baseline), new Random(seed));
  const [values, weights] = [0, 0].map(() => new Float64Array(baseline.columns.length));
  const columns = series(2 * values.length, (): number[] => []);
  for (let step = 0; step < length; step++) {
    sampler.next(values, weights);
    for (let i = 0; i < values.length; i++) {
      columns[i].push(values[i]);
      columns[values.length + i].push(weights[i]);
    }
  }
  return columns;
}

const like = (values: number[], length = 20_000) => draw(fitBaseline([history(values)]), length)[0];
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const covariance = (a: number[], b: number[]) => mean(b.map((value, i) => value * a[i])) - mean(a) * mean(b);
const sd = (values: number[]) => Math.sqrt(covariance(values, values));
const correlation = (a: number[], b: number[]) => covariance(a, b) / sd(a) / sd(b);

describe('a baseline’s thresholds', () => {
  const RUNS = 60;
  const HISTORIES = 12;
  const LENGTH = 10_000;
  const generators: Record<string, Generator> = {
    'independent normal noise': normal,
    'an autoregression of 0.9': (random, _, previous) => 0.9 * previous + random.normal(),
    'a season': (random, step) => 10 + 2 * day(step) + random.normal(),
    'Student’s t with 3 degrees': (random) => random.normal() / Math.sqrt(random.gamma(1.5) / 1.5),
    '2% clicks': clicks,
  };

  for (const [name, generator] of Object.entries(generators)) {
    it(`hold on fresh data with ${name}, five times as long as the history`, () => {
      const peaks = (runs: number, run: (seed: string) => number[]) =>
        series(runs, (index) => Math.max(...evidence(ewma, {}, run(`run ${index}`)))).sort((a, b) => a - b);
      const fresh = peaks(RUNS, (seed) => generate(generator, LENGTH, seed));
      const shares = series(HISTORIES, (index) => {
        const baseline = fitBaseline([history(generate(generator, LENGTH / 5, `history ${index}`))]);
        const threshold = peaks(15, (seed) => draw(baseline, LENGTH, `${seed} of ${index}`)[0])[7];
        return fresh.filter((peak) => peak > threshold).length / RUNS;
      });
      // Half should pass the median. One history's luck moves that by up to 0.3, so twelve leave 0.09, and the 60
      // fresh runs add 0.065: this is two standard errors.
      assertNear(mean(shares), 0.5, 0.22, 'share of runs with an alarm');
    });
  }

  it('leave a lasting shift its alarm', () => {
    const values = generate((random, step) => random.normal() + (step >= 2500 ? 2 : 0), 4000);
    const threshold = Math.max(...evidence(cusum, {}, like(values)));
    assertNear(alarms(cusum, { threshold }, values).at(-1)!.step, 2508, 8, 'alarm step');
  });
});

describe('a baseline', () => {
  for (const [fault, spoil] of Object.entries<(value: number, step: number) => number>({
    'a shift': (value, step) => value + (step >= 2500 ? 6 : 0),
    'a wider spread': (value, step) => value * (step >= 2500 ? 5 : 1),
    'an incident': (value, step) => (step >= 1000 && step < 1060 ? 30 + 10 * value : value),
    outliers: (value, step) => ([5, 420, 700, 1811, 1900, 2950, 3333, 3700].includes(step) ? 1000 : value),
    'missing rows': (value, step) => (step % 7 === 0 || (step > 300 && step < 900) ? NaN : value),
  })) {
    it(`is not inflated by ${fault}`, () => {
      const sample = like(generate(normal, 4000).map(spoil));
      assertNear(mean(sample), 0, 0.1, 'mean');
      assertNear(sd(sample), 1, 0.1, 'sd');
      // The largest of 20,000 normals is about 4.
      assertNear(Math.max(...sample), 4.5, 1.5, 'maximum');
    });
  }

  it('counts only the rows that stand behind it', () => {
    const values = generate(normal, 4000).map((x, step) => (step < 1000 ? NaN : step >= 3950 ? x + 30 : x));
    assertNear(fitBaseline([history(values)]).historySteps, 2950, 2);
  });

  it('goes past the extremes of a short history', () => {
    const beyond = series(40, (index) => {
      const values = generate(normal, 30, `history ${index}`);
      return Math.max(...like(values)) - Math.max(...values);
    });
    // The largest of 20,000 normals is about 4, and of 30 about 2. A plain bootstrap would give 0.
    assert.ok(beyond.sort((a, b) => a - b)[20] > 1);
  });

  it('keeps clicks as clicks, and constants constant', () => {
    const values = generate(clicks, 5000);
    const sample = like(values, 100_000);
    assert.deepEqual(new Set(sample), new Set([0, 1]));
    assertNear(mean(sample), mean(values), 0.002);
    assert.deepEqual(new Set(like(series(50, () => 0.1))), new Set([0.1]));
  });

  it('keeps a season’s phase, and noise that grows with it', () => {
    const sample = like(
      generate((random, step) => (10 + 8 * day(step)) * (1 + 0.1 * random.normal()), 4000),
      10_000,
    );
    const [peaks, troughs] = [25, 75].map((phase) => sample.filter((_, step) => step % 100 === phase));
    assertNear(mean(peaks), 18, 0.8);
    assertNear(mean(troughs), 2, 0.3);
    assert.ok(sd(peaks) > 4 * sd(troughs));
  });

  it('keeps the correlation between columns, duplicates included', () => {
    const [a, other] = ['a', 'b'].map((seed) => generate(normal, 4000, seed));
    const columns = [a, a.map((x, i) => -0.8 * x + 0.6 * other[i]), a, series(4000, () => NaN)];
    const sample = draw(fitBaseline(columns.map((column) => history(column))), 20_000);
    assertNear(correlation(sample[0], sample[1]), -0.8, 0.03);
    assertNear(correlation(sample[0], sample[2]), 1, 1e-6);
    assert.ok(sample[3].every(Number.isNaN));
  });

  it('keeps a rate as counts over its own exposures', () => {
    const exposures = series(4000, (step) => (step % 50 === 0 ? 0 : Math.round(100 + 90 * day(step))));
    const rates = generate((random, step) => mean(series(exposures[step], () => clicks(random, 0, 0))), 4000);
    const [sample, weights] = draw(fitBaseline([history(rates, exposures)]), 8000);
    assert.deepEqual(weights, [...exposures, ...exposures]);
    const counts = sample.map((rate, step) => rate * weights[step]).filter((count) => !Number.isNaN(count));
    assert.ok(counts.every((count) => Math.abs(count - Math.round(count)) < 1e-9));
    assert.equal(counts.length, 8000 - 160);
    assertNear(mean(counts), 0.02 * mean(exposures.filter(Boolean)), 0.1);
  });

  it('resumes from its state', () => {
    const random = new Random('resume');
    const values = generate((noise, step, previous) => 0.5 * previous + day(step) + noise.normal(), 1000);
    const sampler = new BaselineSampler(fitBaseline([history(values)]), random);
    const row = new Float64Array(1);
    const take = () => series(20, () => (sampler.next(row, new Float64Array(1)), row[0]));
    take();
    const [state, luck] = [copyState(sampler.state), random.save()];
    const first = take();
    restoreState(sampler.state, state);
    random.load(luck);
    assert.deepEqual(take(), first);
  });

  it('gives finite values for any history', () => {
    const value = fc.oneof(
      fc.constantFrom(0, 0, 1, NaN),
      fc.nat(20),
      fc.integer().map((x) => x / 1000),
    );
    const rows = fc.array(fc.tuple(value, fc.integer({ min: 1, max: 50 })), { maxLength: 120, size: 'max' });
    const property = fc.property(rows, fc.boolean(), (table, weighted) => {
      const values = [1, ...table.map(([x]) => x)];
      const weights = weighted ? [1, ...table.map(([, weight]) => weight)] : undefined;
      return draw(fitBaseline([history(values, weights)]), 200)[0].every(Number.isFinite);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
