import assert from 'node:assert/strict';
import fc from 'fast-check';
import { History } from '../../src/watch/history';

describe('the history of a watch', () => {
  it('gives any window as the mean, minimum and maximum of its steps, in at most about 2,000 points', () => {
    const valueAt = (step: number): number => (step % 1000 < 70 ? NaN : (step * 7919) % 101);
    const history = new History([{ name: 'x', role: 'metric' }]);
    const property = fc.property(fc.nat(3000), fc.nat(100), fc.nat(130), (more, start, end) => {
      for (let i = 0; i < more; i++) history.add(1000 * history.length, Float64Array.of(valueAt(history.length)));
      const [wantedFrom, wantedTo] = [start, end]
        .sort((a, b) => a - b)
        .map((share) => Math.floor((history.length * share) / 100));
      const { from, to, bucketSteps, series, time } = history.window(wantedFrom, wantedTo);
      const { mean, min, max } = series[0];
      assert.ok(from <= wantedFrom && to >= Math.min(wantedTo, history.length) && mean.length <= 2001);
      mean.forEach((_, point) => {
        const first = from + point * bucketSteps;
        const values = Array.from({ length: Math.min(bucketSteps, to - first) }, (_, i) => valueAt(first + i)).filter(
          Number.isFinite,
        );
        const sum = values.reduce((a, b) => a + b, 0);
        const expected =
          values.length > 0 ? [sum / values.length, Math.min(...values), Math.max(...values)] : [NaN, NaN, NaN];
        assert.deepEqual([time![point], mean[point], min[point], max[point]], [1000 * first, ...expected]);
      });
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
    history.close();
  });
});
