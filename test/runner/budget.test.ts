import assert from 'node:assert/strict';
import { assertNear, play, playAll } from '../support/running';

const BUDGET = 1000;
const scenario = (metrics: string, rest: string) =>
  `steps: ${BUDGET}\nreplicates: 600\nstream: { metrics: { ${metrics} } }\n${rest}`;

/** A budget allows 0.7 to 1.15. Over 600 runs a standard error is 0.04, and two are added on each side. */
function assertAboutOne(falseAlarms: number | null): void {
  assert.ok(falseAlarms! > 0.62 && falseAlarms! < 1.23, `${falseAlarms} false alarms`);
}

describe('a false-alarm budget', () => {
  const cases = [
    ['page-hinkley', 'normal, ar: 0.8'],
    ['cusum, warmup: 100', 'lognormal'],
    ['ewma, warmup: 100, patience: 3', 'student-t'],
  ];
  for (const [detector, metric] of cases) {
    it(`holds for ${detector} on ${metric}, over a short run too`, async () => {
      const [whole, short] = await playAll(
        scenario(
          `x: { type: ${metric} }`,
          `detectors: { d: { type: ${detector}, falseAlarmEvery: ${BUDGET} } }\nvariants: { short: { steps: 300 } }`,
        ),
      );
      assertAboutOne(whole.detectors.d.falseAlarms.mean);
      assert.ok(short.detectors.d.falseAlarms.low! <= 0.35, String(short.detectors.d.falseAlarms.mean));
    });
  }

  it('holds for all the detectors that share it, together', async () => {
    const { detectors, totalBudget } = await play(
      scenario(
        'x: { type: normal }, y: { type: normal }',
        `falseAlarmEvery: ${BUDGET}\ndetectors: { a: { type: page-hinkley, metric: x }, b: { type: page-hinkley, metric: y } }`,
      ),
    );
    assert.equal(totalBudget, BUDGET);
    assertAboutOne(detectors.a.falseAlarms.mean! + detectors.b.falseAlarms.mean!);
  });

  it('covers all of a detector’s arms', async () => {
    const { detectors } = await play(`
      steps: ${BUDGET}
      replicates: 600
      environment: { type: templates, noise: 1, arms: { A: { cvr: 0.5 }, B: { cvr: 0.5 }, C: { cvr: 0.5 } } }
      policy: { type: random }
      detectors: { d: { type: page-hinkley, by: arm, falseAlarmEvery: ${BUDGET} } }`);
    assertAboutOne(detectors.d.falseAlarms.mean);
  });

  it('finds the threshold that arithmetic gives for a chart with no memory', async () => {
    const chart = `type: ewma, lambda: 1, direction: up, baseline: { mean: 0, sd: 1 }, falseAlarmEvery: ${BUDGET}`;
    const { detectors } = await play(scenario('x: { type: normal }', `detectors: { d: { ${chart} } }`));
    // A normal passes 3.05 1.15 times in 1,000, and 3.19 0.7 times.
    assertNear(detectors.d.threshold, 3.12, 0.07);
  });
});
