import assert from 'node:assert/strict';
import fc from 'fast-check';
import { covariance } from '../../src/core/detectors/multivariate/covariance';
import { mcusum } from '../../src/core/detectors/multivariate/mcusum';
import { t2Cusum } from '../../src/core/detectors/multivariate/t2-cusum';
import { Random } from '../../src/core/random';
import { alarms, alarmSteps, assertNear, evidence, series } from '../support/detectors';

/** 1,400 rows from three independent normals; `changed` is 1 from row 1,000 and 0 before it. */
function rows(rowOf: (noise: number[], changed: number) => number[], seed = 'multivariate'): number[][] {
  const random = new Random(seed);
  return series(1400, (step) => rowOf([random.normal(), random.normal(), random.normal()], Number(step >= 1000)));
}

const pair = { mean: [0, 0], sd: [1, 1] };

// Each threshold is over what 10,000 rows of three normal metrics reach.
for (const [detector, threshold] of [
  [mcusum, 20],
  [t2Cusum, 40],
  [covariance, 45],
] as const) {
  describe(detector.type, () => {
    const shifted = rows(([x, y, z], changed) => [x, y + 4 * changed, 10 * z - 60 * changed]);

    it('names the metrics that moved, most first', () => {
      const found = alarms(detector, { threshold }, shifted);
      assert.equal(found.length, 1);
      assert.deepEqual(found[0].moved, ['c', 'b']);
      assert.equal(found[0].changeStep, 1000);
    });

    it('gives the same alarms in other units', () => {
      const converted = shifted.map(([a, b, c]) => [a * 0.001, b + 1e9, c]);
      assert.deepEqual(alarmSteps(detector, { threshold }, converted), alarmSteps(detector, { threshold }, shifted));
    });

    it('is unmoved by constant, duplicate and derived columns', () => {
      const padded = shifted.map(([a, b, c]) => [0.1, a, a, b, c, 1e9 + a - 2 * c]);
      assert.deepEqual(alarmSteps(detector, { threshold }, padded), alarmSteps(detector, { threshold }, shifted));
    });

    for (const [what, data] of [
      ['a constant column that moves', rows(([x], changed) => [x, 7 + 0.001 * changed])],
      ['a column that leaves its duplicate', rows(([x], changed) => [x, x + 0.2 * changed])],
    ] as const) {
      it(`catches ${what}`, () => {
        const [{ step, changeStep, moved, direction }] = alarms(detector, { threshold }, data);
        assert.deepEqual([step, changeStep, moved?.[0], direction], [1000, 1000, 'b', 'up']);
      });
    }

    it('has finite evidence and findings on any rows', () => {
      const value = fc.oneof(fc.constantFrom(0, 1), fc.integer({ min: -1e9, max: 1e9 }));
      const table = fc.array(fc.tuple(value, value, value), { minLength: 1, maxLength: 30, size: 'max' });
      const property = fc.property(table, fc.constantFrom('up', 'down', 'both'), (data, direction) => {
        const found = alarms(detector, { threshold: 0, warmup: 4, direction }, data);
        return (
          evidence(detector, { warmup: 4, direction }, data).every((x) => x >= 0 && x < Infinity) &&
          found.every(({ before, after, changeStep, step }) => Number.isFinite(before - after) && changeStep <= step)
        );
      });
      fc.assert(property, { seed: 1, numRuns: 300 });
    });
  });
}

for (const detector of [mcusum, t2Cusum]) {
  describe(`${detector.type} with a direction`, () => {
    for (const correlation of [0.95, -0.95]) {
      it(`ignores a move the other way, at a correlation of ${correlation}`, () => {
        const data = rows(([x, y], changed) => [x + 6 * changed, correlation * x + 0.31 * y]);
        assert.deepEqual(alarms(detector, { threshold: 40, direction: 'down' }, data), []);
      });
    }

    it('reports the drop when a larger rise comes with it', () => {
      const data = rows(([x, y], changed) => [x + 9 * changed, y - 4 * changed]);
      const [{ moved, direction, before, after }] = alarms(detector, { threshold: 40, direction: 'down' }, data);
      assert.deepEqual([moved, direction], [['b'], 'down']);
      assertNear(before, 0, 0.2);
      assertNear(after, -4, 2);
    });
  });
}

describe('t2-cusum', () => {
  it('sums the squared Mahalanobis distance less k', () => {
    // At a correlation of 0.5, (1, −1) is at (1 + 1 + 1) / 0.75 = 4.
    const correlation = [1, 0.5].map((r) => [r, 1.5 - r]);
    const data = series(2, () => [1, -1]);
    const found = evidence(t2Cusum, { k: 3, baseline: { ...pair, correlation } }, data);
    [1, 2].forEach((expected, step) => assertNear(found[step], expected, 1e-12));
  });
});

describe('covariance', () => {
  it('matches the paper’s statistic, computed directly', () => {
    const data = rows(([x, y]) => [x, x + y]).slice(0, 200);
    const found = evidence(covariance, { lambda: 0.1, baseline: pair }, data);
    let [xx, xy, yy] = [1, 0, 1];
    data.forEach(([x, y], step) => {
      [xx, xy, yy] = [0.9 * xx + 0.1 * x * x, 0.9 * xy + 0.1 * x * y, 0.9 * yy + 0.1 * y * y];
      assertNear(found[step], 19 * (xx + yy - Math.log(xx * yy - xy * xy) - 2), 1e-9);
    });
  });

  type Case = [
    aspect: string,
    way: 'up' | 'down',
    moved: string[],
    before: number,
    after: number,
    Parameters<typeof rows>[0],
  ];
  const cases: Case[] = [
    ['correlation', 'up', ['a', 'b'], 0, 0.8, ([x, y], on) => [x, on ? 0.8 * x + 0.6 * y : y]],
    ['correlation', 'down', ['a', 'b'], 0.8, 0, ([x, y], on) => [x, on ? y : 0.8 * x + 0.6 * y]],
    ['spread', 'up', ['b'], 0.5, 1.5, ([x, y], on) => [x, y * (on ? 1.5 : 0.5)]],
    ['spread', 'down', ['b'], 1, 0, ([x, y], on) => [x, on ? 0 : y]],
  ];
  for (const [aspect, direction, moved, before, after, rowOf] of cases) {
    it(`reports a ${aspect} that goes ${direction}, unless told to watch the other way`, () => {
      // An alarm has only a dozen rows to go by, so single findings are rough and the median of 21 is tested.
      const found = series(21, (seed) => seed).map(
        (seed) => alarms(covariance, { threshold: 45, direction }, rows(rowOf, `run ${seed}`))[0],
      );
      const median = (key: 'changeStep' | 'before' | 'after') => found.map((one) => one[key]).sort((a, b) => a - b)[10];
      const right = found.filter((one) => one.aspect === aspect && String(one.moved) === String(moved));
      assert.ok(right.length >= 15 && right.every((one) => one.direction === direction));
      assertNear(median('changeStep'), 1000, 8, 'changeStep');
      assertNear(median('before'), before, 0.05, 'before');
      assertNear(median('after'), after, 0.35, 'after');
      const opposite = direction === 'up' ? 'down' : 'up';
      assert.deepEqual(alarms(covariance, { threshold: 45, direction: opposite }, rows(rowOf)), []);
    });
  }
});

describe('a joint baseline', () => {
  const codes = (params: object) =>
    t2Cusum.check?.({ metrics: ['a', 'b'], ...params } as never).map(({ code }) => code);

  it('must fit its metrics', () => {
    assert.deepEqual(codes({ baseline: pair }), []);
    assert.deepEqual(codes({ baseline: { ...pair, sd: [1] } }), ['baseline-length']);
    assert.deepEqual(codes({ baseline: { ...pair, correlation: [[1, 0.5], [1]] } }), ['baseline-correlation']);
    assert.deepEqual(codes({ baseline: pair, warmup: 100 }), ['unused-warmup']);
    assert.deepEqual(codes({ warmup: 2 }), ['short-warmup']);
    assert.deepEqual(codes({ k: 2 }), ['allowance-too-small']);
  });
});
