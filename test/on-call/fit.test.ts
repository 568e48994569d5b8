import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { parseDuration } from '../../src/core/duration';
import { Random } from '../../src/core/random';
import { shrinkRates } from '../../src/fit/shrink';
import { driftlab, folderWith } from '../support/cli';
import { assertNear } from '../support/running';

const hoursOf = (duration: string | number): number => (duration === 0 ? 0 : parseDuration(String(duration))! / 3.6e6);

function fitted(folder: string, file: string, ...args: string[]) {
  const { status, stdout, stderr } = driftlab(folder, 'fit', file, ...args);
  assert.equal(status, 0, stderr);
  return { text: stdout, scenario: parse(stdout) };
}

describe('driftlab fit', () => {
  it('recovers the rates, seasons and delay of an exported scenario', () => {
    const folder = folderWith({
      'known.drift.yaml': `
stepEvery: 30m
steps: 28d
environment:
  type: templates
  traffic: { mean: 40000, season: [{ period: 1d, amplitude: 0.6, peak: 19h }, { period: 7d, amplitude: 0.15, peak: 5d }] }
  rewardDelay: { mean: 3h }
  arms: { A: { cvr: 0.02 }, B: { cvr: 0.025 }, C: { cvr: 0.015 } }
policy: { type: random }`,
    });
    assert.equal(driftlab(folder, 'export', 'steps', 'known.drift.yaml', '--out', 'log.csv').status, 0);
    const { arms, traffic, rewardDelay } = fitted(folder, 'log.csv').scenario.environment;
    // Of 18 million impressions an arm, the last three hours' purchases are yet to come: 0.5% of them.
    for (const [arm, cvr] of Object.entries({ A: 0.02, B: 0.025, C: 0.015 }))
      assertNear(arms[arm].cvr, cvr, 0.012 * cvr);
    assertNear(traffic.mean, 40_000, 40);
    assert.deepEqual(
      traffic.season.map(({ period, amplitude, peak }) => [
        period,
        Number(amplitude.toFixed(2)),
        Math.round(hoursOf(peak)),
      ]),
      [
        ['1d', 0.6, 19],
        ['7d', 0.15, 120],
      ],
    );
    assert.equal(hoursOf(rewardDelay.mean), 3);
  });

  it('turns a log of impressions into a scenario that runs, whatever its arms are called', () => {
    const random = new Random('log');
    const arms = ['a: b', '# 1', 'null'];
    const rows = Array.from({ length: 30_000 }, (_, row) => {
      const arm = random.below(3);
      return `${new Date(1.7e12 + row * 10_000).toISOString()},${arms[arm]},${Number(random.uniform() < 0.05 * (arm + 1))}`;
    });
    const folder = folderWith({ 'log.csv': ['timestamp,variant,click', ...rows].join('\n') });
    const { text, scenario } = fitted(folder, 'log.csv');
    // Four standard errors of a rate of 0.15 over 10,000 impressions.
    arms.forEach((name, arm) => assertNear(scenario.environment.arms[name].cvr, 0.05 * (arm + 1), 0.015));
    assertNear(scenario.environment.traffic.mean, 360, 1);
    const checked = driftlab(folderWith({ 'fitted.drift.yaml': text }), 'check', 'fitted.drift.yaml');
    assert.equal(checked.status, 0, checked.stdout);
  });

  it('names the option that settles a column it cannot guess, and overwrites nothing', () => {
    const folder = folderWith({ 'log.csv': 'shown,won\n100,3\n120,5\n', 'mine.drift.yaml': 'mine' });
    const unsure = driftlab(folder, 'fit', 'log.csv');
    assert.equal(unsure.status, 2);
    assert.match(unsure.stderr, /--count.*shown, won/);
    const columns = ['--count', 'won', '--of', 'shown'];
    assertNear(
      Object.values<{ cvr: number }>(fitted(folder, 'log.csv', ...columns).scenario.environment.arms)[0].cvr,
      8 / 220,
      0.002,
    );
    assert.equal(driftlab(folder, 'fit', 'log.csv', ...columns, '--out', 'mine.drift.yaml').status, 2);
  });

  it('shrinks thin rates nearer to the truth than their own counts are', () => {
    const random = new Random('shrink');
    const truth = Array.from({ length: 200 }, () => random.beta(8, 392));
    const groups = truth.map((rate) => ({
      trials: 200,
      successes: Array.from({ length: 200 }).filter(() => random.uniform() < rate).length,
    }));
    const error = (rates: number[]) => rates.reduce((sum, rate, arm) => sum + (rate - truth[arm]) ** 2, 0);
    // With the true prior the squared error is 200 / (200 + 400) of the raw one.
    assert.ok(error(shrinkRates(groups)) < 0.5 * error(groups.map(({ successes, trials }) => successes / trials)));
  });
});
