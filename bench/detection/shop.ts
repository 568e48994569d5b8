import { poissonDivergence } from '../../src/core/math/divergence';
import { CONVERSION, LAG_HOURS, SEARCHES_PER_HOUR, shop, type Template } from '../../test/support/shop';
import { average, round, type Desk } from './desk';

const HOUR_MS = 3_600_000;
const DRILLS = 60;
const TEMPLATES = ['T0', 'T1', 'T2', 'T3'];
const CASES = [
  { bucketsPerHour: 12, shares: [0.4, 0.3, 0.2, 0.1] },
  { bucketsPerHour: 4, shares: [0.25, 0.25, 0.25, 0.25] },
  { bucketsPerHour: 1, shares: [0.4, 0.3, 0.2, 0.1] },
];

/** The hours until a 10% drop, arriving late, has put ln(budget) nats into all purchases together, at the mean traffic. */
function boundHours(bucketsPerHour: number): number {
  const mean = (SEARCHES_PER_HOUR * CONVERSION) / bucketsPerHour;
  let buckets = 0;
  for (let nats = 0, due = 0; nats < Math.log(30 * 24 * bucketsPerHour); buckets++) {
    due += (1 - due) / (1 + LAG_HOURS * bucketsPerHour);
    nats += poissonDivergence(mean * (1 - 0.1 * due), mean);
  }
  return buckets / bucketsPerHour;
}

function byName<T>(names: readonly string[], value: (name: string) => T): Record<string, T> {
  return Object.fromEntries(names.map((name) => [name, value(name)]));
}

/** Two counters for each template, and two for them all. */
function countersOf(templates: readonly Template[]): Record<string, Float64Array> {
  const counters: Record<string, Float64Array> = {};
  for (const key of ['searches', 'purchases'] as const) {
    templates.forEach((template, index) => (counters[`${key}_${TEMPLATES[index]}`] = template[key]));
    counters[`${key}_all`] = templates[0][key].map((_, row) => templates.reduce((sum, one) => sum + one[key][row], 0));
  }
  return counters;
}

/** The targets are at most 18 pages in the year, and a 10% drop in every template caught within 6 hours on average. */
export async function shopRates(desk: Desk): Promise<object[]> {
  const table = [];
  for (const { bucketsPerHour, shares } of CASES) {
    const templates = shop({ days: 365, bucketsPerHour, shares }, desk.random(`shop ${bucketsPerHour}`));
    const counters = countersOf(templates);
    const [year, quarter] = [365, 91].map((days) => {
      const columns = byName(Object.keys(counters), (name) => counters[name].subarray(0, days * 24 * bucketsPerHour));
      return desk.write(columns, HOUR_MS / bucketsPerHour);
    });
    for (const names of [TEMPLATES, [...TEMPLATES, 'all']]) {
      const rates = byName(names, (name) => ({
        count: `purchases_${name}`,
        of: `searches_${name}`,
        lag: `${LAG_HOURS}h`,
      }));
      const scenario = (path: string): object => ({
        data: { type: 'csv', path, rates },
        falseAlarmEvery: '30d',
        detectors: byName(names, (metric) => ({ type: 'auto', metric, direction: 'down' })),
      });
      const drift = [{ at: { from: '30d', to: '85d' }, scale: byName(names, () => 0.9) }];
      const { eventCounts } = await desk.run(scenario(year));
      const delays = await desk.firstDelays({ ...scenario(quarter), replicates: DRILLS, drift });
      table.push({
        buckets: `${60 / bucketsPerHour} min`,
        'busiest template': shares[0],
        rates: names.join(' '),
        pages: eventCounts.alarm ?? 0,
        'delay, h (±0.2)': round(average(delays) / bucketsPerHour, 1),
        'bound, h': round(boundHours(bucketsPerHour), 1),
      });
    }
  }
  return table;
}
