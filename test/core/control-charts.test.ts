import assert from 'node:assert/strict';
import fc from 'fast-check';
import { adwin } from '../../src/core/detectors/adwin';
import { cusum } from '../../src/core/detectors/cusum';
import { ewma } from '../../src/core/detectors/ewma';
import { pageHinkley } from '../../src/core/detectors/page-hinkley';
import { Trail } from '../../src/core/detectors/trail';
import { Random } from '../../src/core/random';
import { alarms, alarmSteps, assertNear, evidence, series } from '../support/detectors';

function noisy(length: number, meanAt: (step: number) => number): number[] {
  const random = new Random('control charts');
  return series(length, (step) => meanAt(step) + random.normal());
}

describe('page-hinkley', () => {
  it('sums the distance from a mean that includes the new value', () => {
    // The mean falls to 3, then 2.4, so the evidence is 2.5, then 4.4.
    const found = evidence(pageHinkley, { delta: 0.5, warmup: 0, direction: 'down' }, [4, 4, 4, 0, 0]);
    [0, 0, 0, 2.5, 4.4].forEach((expected, step) => assertNear(found[step], expected, 1e-12));
  });

  it('keeps what its sum gained in the warm-up', () => {
    const found = evidence(pageHinkley, { delta: 0.5, warmup: 5, direction: 'down' }, [4, 4, 4, 0, 0]);
    assert.equal(found[3], 0);
    assertNear(found[4], 4.4, 1e-12);
  });

  it('reports the levels on either side of the change, not its running mean', () => {
    assert.deepEqual(alarms(pageHinkley, { delta: 0.5, warmup: 0, threshold: 4 }, [4, 4, 4, 0, 0]), [
      { step: 4, changeStep: 3, direction: 'down', aspect: 'level', before: 4, after: 0 },
    ]);
  });
});

describe('cusum', () => {
  it('learns the baseline in the warm-up and freezes it', () => {
    // Mean 10 and sd 2, so each 14 adds 2 − 0.5.
    assert.deepEqual(evidence(cusum, { k: 0.5, warmup: 3 }, [8, 10, 12, 14, 14, 14]), [0, 0, 0, 1.5, 3, 4.5]);
  });

  it('needs no warm-up with a stated baseline', () => {
    assert.deepEqual(alarms(cusum, { threshold: 4, baseline: { mean: 10, sd: 2 } }, [4, 4]), [
      { step: 1, changeStep: 0, direction: 'down', aspect: 'level', before: 10, after: 4 },
    ]);
  });

  it('dates the change that alarmed, not an earlier return from the other side', () => {
    const values = noisy(510, (step) => (step >= 500 ? 10 : step >= 300 && step < 400 ? -10 : 0));
    const [{ changeStep, before }] = alarms(cusum, { direction: 'up', k: 2, threshold: 20, warmup: 50 }, values);
    assert.equal(changeStep, 500);
    assertNear(before, 0, 4 / Math.sqrt(50));
  });

  it('waits for enough events when they are sparse, but not for ever', () => {
    const firstEvidence = (every: number) => {
      const clicks = series(2000, (step) => Number(step % every === 0));
      return evidence(cusum, { k: 0 }, clicks).findIndex((value) => value > 0);
    };
    assert.equal(firstEvidence(2), 500);
    assertNear(firstEvidence(20), 50 * 20, 100);
    assert.equal(firstEvidence(200), 1500);
  });
});

describe('ewma', () => {
  it('measures its average in units of the fixed limit', () => {
    // The average is 1, then 1.5, and its limit per unit of L is √(0.5 / 1.5).
    const found = evidence(ewma, { lambda: 0.5, baseline: { mean: 0, sd: 1 } }, [2, 2]);
    [1, 1.5].forEach((average, step) => assertNear(found[step], average * Math.sqrt(3), 1e-12));
  });
});

describe('adwin', () => {
  /** The largest ln(1/δ) that cuts, by bisection on the paper's inequality over an explicit list of buckets. */
  function byTheBook(values: number[]): number {
    const sizes: number[] = [];
    for (let added = 0; added < values.length; added++) {
      sizes.push(1);
      for (let size = 1; sizes.filter((other) => other === size).length > 5; size *= 2) {
        sizes.splice(sizes.indexOf(size), 2, 2 * size);
      }
    }
    const mean = (part: number[]) => part.reduce((sum, value) => sum + value, 0) / part.length;
    const variance = mean(values.map((value) => (value - mean(values)) ** 2));
    const edges = sizes.map((_, index) => sizes.slice(0, index).reduce((sum, size) => sum + size, 0));
    const cuts = (logInverseDelta: number) =>
      edges.some((older) => {
        const newer = values.length - older;
        const m = 1 / (older - 4) + 1 / (newer - 4);
        const d = Math.log(2 * Math.log(values.length)) + logInverseDelta;
        const gap = Math.abs(mean(values.slice(0, older)) - mean(values.slice(older)));
        return older >= 5 && newer >= 5 && gap > Math.sqrt(2 * m * variance * d) + (2 / 3) * d * m;
      });
    let [low, high] = [0, 1000];
    while (high - low > 1e-9) [low, high] = cuts((low + high) / 2) ? [(low + high) / 2, high] : [low, (low + high) / 2];
    return low;
  }

  it('returns the confidence at which the paper’s rule would cut', () => {
    const values = noisy(700, (step) => (step < 300 ? 0 : 1));
    const found = evidence(adwin, { range: 1, clock: 1 }, values);
    for (const step of [40, 320, 333, 351, 402, 517, 699]) {
      assertNear(found[step], byTheBook(values.slice(0, step + 1)), 1e-6, `step ${step}`);
    }
    assert.ok(found[699] > 20);
  });
});

// Each threshold is over what 10,000 steps of normal noise reach; `sparse` does the same for 2% clicks.
for (const [detector, threshold, sparse] of [
  [pageHinkley, 25, 6],
  [cusum, 14, 50],
  [ewma, 5, 3],
  [adwin, 6, 2],
] as const) {
  describe(`${detector.type} with its defaults`, () => {
    const riseAndDrop = noisy(3000, (step) => (step >= 1000 && step < 2000 ? 8 : 5));
    const scaled = (scale: number) => ({ threshold: threshold * (detector === pageHinkley ? scale : 1) });

    it('gives each change once, with its direction, step and levels', () => {
      const found = alarms(detector, { threshold }, riseAndDrop);
      assert.deepEqual(
        found.map(({ direction }) => direction),
        ['up', 'down'],
      );
      found.forEach(({ changeStep, before, after, step }, index) => {
        assertNear(changeStep, 1000 * (index + 1), 2, 'changeStep');
        // Four standard errors of the values on each side.
        assertNear(before, [5, 8][index], 4 / Math.sqrt(500), 'before');
        assertNear(after, [8, 5][index], 4 / Math.sqrt(step - changeStep + 1), 'after');
      });
    });

    it('ignores a change in the other direction', () => {
      assert.deepEqual(alarmSteps(detector, { threshold, direction: 'down' }, riseAndDrop.slice(0, 2000)), []);
    });

    it('gives the same alarms in other units', () => {
      const expected = alarmSteps(detector, { threshold }, riseAndDrop);
      const [small, offset] = [riseAndDrop.map((x) => x * 0.001), riseAndDrop.map((x) => x + 1e9)];
      assert.deepEqual(alarmSteps(detector, scaled(0.001), small), expected);
      assert.deepEqual(alarmSteps(detector, scaled(1), offset), expected);
    });

    it('catches a constant that moves, once', () => {
      const values = series(1500, (step) => (step < 500 ? 0.1 : 1.1));
      const found = alarms(detector, { threshold }, values);
      assert.deepEqual(
        found.map(({ changeStep }) => changeStep),
        [500],
      );
    });

    it('sees 2% clicks stop', () => {
      const clicks = series(5000, (step) => Number(step < 3000 && step % 50 === 25));
      const [first] = alarms(detector, { threshold: sparse, direction: 'down' }, clicks);
      assert.ok(first.step > 3000);
      assertNear(first.changeStep, 3000, 60, 'changeStep');
    });

    it('gives little weight to a rate with little exposure', () => {
      const quiet = (step: number) => step >= 1000 && step < 1040;
      const rates = noisy(1500, (step) => (quiet(step) ? 6 : 0));
      assertNear(alarms(detector, { threshold }, rates)[0].changeStep, 1000, 2);
      assert.deepEqual(alarms(detector, { threshold, weights: series(1500, (t) => (quiet(t) ? 1 : 1000)) }, rates), []);
    });

    it('has finite evidence and findings on any values', () => {
      const value = fc.oneof(fc.constantFrom(0, 1, 1e9), fc.double({ min: -1e12, max: 1e12, noNaN: true }));
      const property = fc.property(fc.array(value, { minLength: 1, maxLength: 80, size: 'max' }), (values) => {
        const found = alarms(detector, { threshold: 0, warmup: 4 }, values);
        return (
          evidence(detector, { warmup: 4 }, values).every((x) => x >= 0 && x < Infinity) &&
          found.every(({ before, after, changeStep, step }) => Number.isFinite(before - after) && changeStep <= step)
        );
      });
      fc.assert(property, { seed: 1, numRuns: 300 });
    });
  });
}

describe('trail', () => {
  it('dates a step of any age to within a 32nd of that age', () => {
    const length = fc.integer({ min: 1, max: 20_000 });
    const property = fc.property(length, length, (before, age) => {
      const trail = new Trail();
      for (let step = 0; step < before + age; step++) trail.add(step, Number(step >= before), 1);
      return Math.abs(trail.explain('up').changeStep - before) <= (age <= 64 ? 0 : age / 32 + 1);
    });
    fc.assert(property, { seed: 1 });
  });
});
