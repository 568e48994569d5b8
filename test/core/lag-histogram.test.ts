import assert from 'node:assert/strict';
import { poissonQuantile } from '../../src/core/math/counts';
import { Random } from '../../src/core/random';
import { Lag, type LagLaw } from '../../src/core/replay/lag';
import { refineLag } from '../../src/core/replay/lag-histogram';
import { assertNear } from '../support/detectors';
import { wave } from '../support/noise';

const ROWS = 5000;
const EXPONENTIAL: LagLaw = { mean: 3, stages: 1, instant: 0 };

/** Hourly traffic with a surge every week or so, and a conversion rate with a daily cycle of its own. */
function refined(delay: (bought: Float64Array) => Float64Array) {
  const random = new Random('lag');
  const chances = Float64Array.from(
    { length: ROWS },
    (_, row) => 20_000 * (1 + 0.6 * wave(row, 24)) * (row % 173 < 4 ? 3 : 1),
  );
  const due = delay(chances.map((count, row) => 0.02 * count * (1 + 0.1 * wave(row + 4, 24))));
  const counts = due.map((mean) => poissonQuantile(mean || 0, random.uniform()));
  return refineLag(
    [{ counts, chances }],
    EXPONENTIAL,
    chances.map((_, row) => row * 3_600_000),
  );
}

describe('a lag of any shape', () => {
  it('spreads chances evenly over each bin, from a steady past', () => {
    const lag = new Lag({ ...EXPONENTIAL, mean: 0.1, histogram: { edges: [0, 1, 3], shares: [0.2, 0.8] } });
    [10, 30, 50, 50, 10, 10].forEach((exposure, step) => {
      assertNear(lag.next(step === 1 ? 110 : 10), exposure, 1e-9);
    });
  });

  it('is found in surges, whatever the rate’s own daily cycle', () => {
    const { mean, histogram } = refined((bought) => bought.map((_, row) => 0.4 * bought[row] + 0.6 * bought[row - 5]));
    // 28 surges of about 800 more purchases an hour give each share a standard error of about 0.01.
    assertNear(histogram!.shares[0], 0.4, 0.04);
    assertNear(histogram!.shares[5], 0.6, 0.04);
    assertNear(mean, 3, 0.5);
  });

  it('is left alone where the simple law is right', () => {
    const lag = new Lag(EXPONENTIAL);
    assert.equal(
      refined((bought) => bought.map((count) => lag.next(count))),
      EXPONENTIAL,
    );
  });
});
