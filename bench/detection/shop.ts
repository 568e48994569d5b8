import { poissonDivergence } from '../../src/core/math/divergence';
import { CONVERSION, LAG_HOURS, SEARCHES_PER_HOUR, shop } from '../../test/support/shop';
import { average, round, type Desk } from './desk';

const HOUR_MS = 3_600_000;
const DRILLS = 60;
const CASES = [
  { bucketsPerHour: 12, shares: [0.4, 0.3, 0.2, 0.1] },
  { bucketsPerHour: 4, shares: [0.25, 0.25, 0.25, 0.25] },
  { bucketsPerHour: 1, shares: [0.4, 0.3, 0.2, 0.1] },
];

/** The hours until a 10% drop, arriving late, has put ln(budget) nats into one series at the mean traffic. */
function boundHours(share: number, bucketsPerHour: number, budgetDays: number): number {
  const mean = (share * SEARCHES_PER_HOUR * CONVERSION) / bucketsPerHour;
  let buckets = 0;
  for (let nats = 0, due = 0; nats < Math.log(budgetDays * 24 * bucketsPerHour); buckets++) {
    due += (1 - due) / (1 + LAG_HOURS * bucketsPerHour);
    nats += poissonDivergence(mean * (1 - 0.1 * due), mean);
  }
  return buckets / bucketsPerHour;
}

/** The targets are at most 18 pages in the year, and a 10% drop in every template caught within 6 hours on average. */
export async function shopRates(desk: Desk): Promise<object[]> {
  const table = [];
  for (const { bucketsPerHour, shares } of CASES) {
    const templates = shop({ days: 365, bucketsPerHour, shares }, desk.random(`shop ${bucketsPerHour}`));
    const names = templates.map((_, index) => `T${index}`);
    const byName = <T>(key: (name: string) => string, value: (name: string, index: number) => T): Record<string, T> =>
      Object.fromEntries(names.map((name, index) => [key(name), value(name, index)]));
    const counters = {
      ...byName(
        (name) => `searches_${name}`,
        (_, index) => templates[index].searches,
      ),
      ...byName(
        (name) => `purchases_${name}`,
        (_, index) => templates[index].purchases,
      ),
    };
    const rates = byName(String, (name) => ({
      count: `purchases_${name}`,
      of: `searches_${name}`,
      lag: `${LAG_HOURS}h`,
    }));
    const data = { type: 'csv', path: desk.write(counters, HOUR_MS / bucketsPerHour), rates };
    for (const type of ['auto', 'glr']) {
      const detectors = byName(String, (metric) => ({ type, metric, direction: 'down' }));
      const scenario = { data, falseAlarmEvery: '30d', detectors };
      const year = await desk.run(scenario);
      const at = { from: '30d', to: '60d' };
      const delays = await desk.firstDelays({
        ...scenario,
        replicates: DRILLS,
        drift: [{ at, scale: byName(String, () => 0.9) }],
      });
      table.push({
        buckets: `${60 / bucketsPerHour} min`,
        'busiest template': shares[0],
        detector: type,
        pages: year.eventCounts.alarm ?? 0,
        'delay, h': round(average(delays) / bucketsPerHour, 1),
        'bound for the busiest, h': round(boundHours(shares[0], bucketsPerHour, 120), 1),
        'bound for all as one, h': round(boundHours(1, bucketsPerHour, 30), 1),
      });
    }
  }
  return table;
}
