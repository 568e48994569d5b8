import fc from 'fast-check';
import assert from 'node:assert/strict';
import { seriesOf } from '../../webview/timeline/lanes';
import { pointsIn, type TimePoint } from '../../webview/timeline/points';
import { extentOf, within, type Span } from '../../webview/timeline/scale';
import { ticksIn, type Clock } from '../../webview/timeline/ticks';
import { traceOf, type World } from './fixtures';

const MINUTE = 60_000;

function drawn(steps: number, at: (step: number) => number, timeAt?: World['timeAt'], span?: Span): TimePoint[] {
  const trace = traceOf({ steps, columns: [{ name: 'x', role: 'metric', at }], timeAt });
  return pointsIn(seriesOf(trace)[0].values, span ?? extentOf(trace));
}

describe('the points of a chart', () => {
  it('are the steps themselves where there are few', () => {
    const points = drawn(2000, (step) => 2 * step, undefined, { min: 10, max: 12 });
    assert.deepEqual(
      points.map(({ x, y }) => [x, y]),
      [
        [10, 20],
        [11, 22],
        [12, 24],
      ],
    );
  });

  it('keep the mean, every step and a lone spike, however many steps there are', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 9000 }), fc.nat(), (steps, place) => {
        const spike = place % steps;
        const points = drawn(steps, (step) => (step === spike ? 100 : 0));
        assert.ok(points.length <= 1000);
        assert.deepEqual([0, ...points.map(({ to }) => to)], [...points.map(({ from }) => from), steps]);
        assert.equal(points.find(({ from, to }) => from <= spike && spike < to)?.high, 100);
        assert.ok(Math.abs(points.reduce((sum, { y, from, to }) => sum + y * (to - from), 0) - 100) < 1e-9);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('break at a missing value and at one missing row', () => {
    const points = drawn(
      12,
      (step) => (step === 2 ? NaN : 1),
      (step) => MINUTE * (step < 6 ? step : step + 1),
    );
    assert.deepEqual(
      points.filter(({ y }) => Number.isNaN(y)).map(({ x }) => x / MINUTE),
      [2, 6],
    );
  });

  it('never merge rows from the two sides of an outage', () => {
    const points = drawn(
      1900,
      (step) => (step < 1003 ? 1 : 2),
      (step) => MINUTE * (step < 1003 ? step : step + 500),
    );
    assert.deepEqual([...new Set(points.map(({ y }) => y))], [1, NaN, 2]);
  });

  it('take months of unequal length for no gap', () => {
    assert.ok(
      drawn(
        40,
        () => 1,
        (step) => Date.UTC(2020, step),
      ).every(({ y }) => y === 1),
    );
  });
});

describe('the shared axis', () => {
  const labels = (min: number, max: number, clock: Clock): string[] =>
    ticksIn({ min, max }, 5, clock).map(({ label }) => label);
  const between = (from: string, to: string): string[] => labels(Date.parse(from), Date.parse(to), { utc: true });

  it('marks round steps, or round durations where steps have one', () => {
    assert.deepEqual(labels(0, 2999, { utc: false }), ['0', '1,000', '2,000']);
    assert.deepEqual(labels(0, 500, { utc: false, stepMs: 5 * MINUTE }), ['0', '12h', '1d', '1d 12h']);
  });

  it('marks round times in UTC, from hours to decades', () => {
    assert.deepEqual(between('2014-02-24T17:00Z', '2014-02-25T13:00Z'), ['18:00', 'Feb 25', '06:00', '12:00']);
    assert.deepEqual(between('2023-11-15', '2024-03-02'), ['Dec 2023', 'Jan 2024', 'Feb 2024', 'Mar 2024']);
    assert.deepEqual(between('1871-01-01', '1970-01-01'), ['1880', '1900', '1920', '1940', '1960']);
  });

  it('slides a zoom back inside the run, and drops one that misses it', () => {
    const extent = { min: 0, max: 100 };
    assert.deepEqual(within(extent, { min: 90, max: 120 }), { min: 70, max: 100 });
    assert.equal(within(extent, { min: 200, max: 220 }), undefined);
  });
});
