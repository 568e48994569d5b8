import assert from 'node:assert/strict';
import { Random } from '../../src/core/random';
import { assertNear, covariance, mean, play } from '../support/running';
import { LAG_HOURS, shop } from '../support/shop';

const hourly = (header: string, rows: unknown[][]): Record<string, string> => ({
  'shop.csv': [`time,${header}`, ...rows.map((cells, hour) => [new Date(hour * 3.6e6).toISOString(), ...cells])].join(
    '\n',
  ),
});

function shopFile(days: number): Record<string, string> {
  const templates = shop({ days, bucketsPerHour: 1, shares: [0.4, 0.3, 0.2, 0.1] }, new Random('rates'));
  const header = templates.map((_, index) => `impressions_T${index},purchases_T${index}`).join(',');
  const cells = (hour: number) => templates.flatMap(({ searches, purchases }) => [searches[hour], purchases[hour]]);
  return hourly(
    header,
    Array.from({ length: days * 24 }, (_, hour) => cells(hour)),
  );
}

const TEMPLATES = ['T0', 'T1', 'T2', 'T3'];
const watchingShop = `
data:
  type: csv
  path: shop.csv
  rates: { ${TEMPLATES.map((name) => `${name}: { count: purchases_${name}, of: impressions_${name} }`)} }
falseAlarmEvery: 30d
detectors: { ${TEMPLATES.map((name) => `${name}: { type: auto, metric: ${name}, direction: down }`)} }
`;

describe('rates on real data', () => {
  it('estimates the lag, although conversion has a daily cycle of its own', async () => {
    const { lags } = await play(watchingShop, shopFile(90));
    // Ignoring that cycle gives 2.4 hours. The smallest template's estimate scatters by about 0.15 over seeds.
    for (const name of TEMPLATES) assertNear(lags![name], LAG_HOURS, 0.45);
  });

  it('keeps a year of surges within one shared budget', async () => {
    const { eventCounts, totalBudget } = await play(watchingShop, shopFile(365));
    assertNear(totalBudget, 30 * 24);
    // The budget allows 12.2 on average; 18 is its 95th percentile as a Poisson count.
    assert.ok((eventCounts.alarm ?? 0) <= 18, `${eventCounts.alarm} pages`);
  });
});

describe('a rate with several series', () => {
  const rows = ['A,100,10', 'B,300,6', 'A,100,', 'B,200,8', 'A,0,0', 'B,0,0'];
  const file = {
    'log.csv': ['time,arm,views,buys', ...rows.map((row, i) => `2025-01-0${1 + (i >> 1)},${row}`)].join('\n'),
  };
  const data = 'data: { type: csv, path: log.csv, split: arm, rates: { cvr: { count: buys, of: views, lag: 0 } } }';

  it('has a total over those that have a value', async () => {
    const { series } = await play(data, file);
    assert.deepEqual(series('cvr'), [16 / 400, 8 / 200, NaN]);
    assert.deepEqual(series('cvr exposure'), [400, 200, NaN]);
    assert.deepEqual(series('cvr.A'), [0.1, NaN, NaN]);
  });

  it('shows a change injected into one series in the total', async () => {
    const { series } = await play(`${data}\ndrift: [{ at: 0, scale: { cvr.A: 0 } }]`, file);
    assert.equal(series('cvr')[0], 6 / 400);
  });
});

describe('a simulated shop with late purchases', () => {
  const late = (delay: string, more = '') => `
steps: 1440
stepEvery: 30m
environment:
  type: templates
  traffic: 40000
  rewardDelay: ${delay}
  arms: { A: { cvr: 0.02 }, B: { cvr: 0.022 }, C: { cvr: 0.019 }, D: { cvr: 0.018 } }
policy: { type: thompson }
${more}`;

  it('has an information bound that waits for them', async () => {
    const boundWith = async (delay: string) =>
      (await play(late(delay, 'drift: [{ at: 700, scale: { B.cvr: 0.98 } }]'))).changes[0].bound!;
    const prompt = await boundWith('0');
    assertNear(await boundWith('7'), prompt + 7);
    // The integral of (1 − e^(−t/m))² falls short of t by 1.5 m, once t is many times m.
    assertNear(await boundWith('{ mean: 4 }'), prompt + 6, 0.01);
  });

  it('does not take the last few purchases of an abandoned arm for a drop', async () => {
    const watched = 'detectors: { drop: { type: auto, metric: cvr, direction: down, by: arm, threshold: 10 } }';
    const { detectors } = await play(late('{ mean: 3h }', `replicates: 40\n${watched}`));
    // One busy series passes 10 nats about once in 15,000 steps: 4 times in these runs, and 10 is the 99.7th percentile.
    assert.ok(40 * detectors.drop.alarms.mean! <= 10, `${detectors.drop.alarms.mean} alarms a run`);
  });
});

describe('drills on real data', () => {
  const steady = hourly(
    'impressions,purchases',
    Array.from({ length: 1500 }, () => [10_000, 200]),
  );
  const drill = (lag: number, drift: string, more = '', replicates = 1) =>
    play(
      `data: { type: csv, path: shop.csv, rates: { cvr: { count: purchases, of: impressions, lag: ${lag} } } ${more} }
drift: [${drift}]
replicates: ${replicates}
detectors: { drop: { type: page-hinkley, metric: cvr, delta: 0.0005, threshold: 0.01 } }`,
      steady,
    );

  it('takes purchases out one by one, so that counts stay counts', async () => {
    const after = (await drill(0, '{ at: 500, scale: { cvr: 0.9 } }')).series('purchases').slice(500);
    assert.ok(after.every(Number.isInteger));
    // Binomial(200, 0.9) has mean 180 and variance 18; these are four standard errors over 1,000 rows.
    assertNear(mean(after), 180, 4 * Math.sqrt(18 / 1000));
    assertNear(covariance(after), 18, 4 * 18 * Math.sqrt(2 / 1000));
  });

  it('lets a drop reach the counts as late as the purchases come', async () => {
    const purchases = (await drill(50, '{ at: 500, scale: { cvr: 0 } }')).series('purchases');
    // One mean delay on, 1/e of the purchases still stem from before. The standard error over 11 rows is 2.1.
    assertNear(mean(purchases.slice(544, 555)), 200 / Math.E, 8);
    assert.equal(purchases[499], 200);
  });

  it('states the information bound of the counts', async () => {
    const { changes } = await drill(0, '{ at: 500, scale: { cvr: 0.9 } }');
    const nats = 180 * Math.log(0.9) + 20;
    assert.equal(changes[0].bound, Math.ceil(Math.log(10_000) / nats));
  });

  it('counts the history behind its false-alarm rate once, however many replicates go over it', async () => {
    const { detectors } = await drill(0, '{ at: 500, scale: { cvr: 0.9 } }', '', 5);
    assert.equal(detectors.drop.quietSteps, 500);
  });

  it('raises no alarm in an excluded span', async () => {
    const incident = '{ at: 500, for: 100, scale: { cvr: 0.5 } }';
    assert.ok((await drill(0, incident)).stepsOf('alarm').length > 0);
    assert.deepEqual((await drill(0, incident, ', exclude: [{ from: 500, to: 599 }]')).stepsOf('alarm'), []);
  });
});
