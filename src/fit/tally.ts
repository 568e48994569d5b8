import { LIMITS } from '../core/limits';
import { error, ProblemError } from '../core/problem';
import type { Records } from '../sources/files';
import { cellText } from '../sources/files/cells';
import { usualStep } from '../sources/spool';
import type { Counters, Roles } from './roles';

export type Totals = Required<Record<keyof Counters, number>>;

export interface Tally {
  rows: number;
  arms: Map<string, Totals>;
  /** All arms together, by bucket; NaN where the data has none. */
  impressions: Float64Array;
  purchases: Float64Array;
}

/** What a first pass tells. */
export interface Glance {
  binary: string[];
  /** Epoch milliseconds, and the usual wait between rows; NaN without times. */
  first: number;
  last: number;
  spacingMs: number;
}

const TIMES_SAMPLED = 20_000;
const MOST_BUCKETS = 2_000_000;
export const ONLY_ARM = 'all';

export async function glanceAt(records: Records): Promise<Glance> {
  const isBinary = records.metrics.map(() => true);
  const times: number[] = [];
  let [first, last] = [Infinity, -Infinity];
  await records.each((row) => {
    for (let i = 0; i < isBinary.length; i++)
      if (row[i + 1] !== 0 && row[i + 1] !== 1 && !Number.isNaN(row[i + 1])) isBinary[i] = false;
    first = Math.min(first, row[0]);
    last = Math.max(last, row[0]);
    if (times.length < TIMES_SAMPLED && row[0] !== times.at(-1)) times.push(row[0]);
  });
  return { binary: records.metrics.filter((_, i) => isBinary[i]), first, last, spacingMs: usualStep(times) ?? NaN };
}

/** `bucketOf` gives a row's bucket, from 0, by its time. Without it, nothing is kept by bucket. */
export async function tally(
  records: Records,
  roles: Roles,
  buckets: number,
  bucketOf?: (time: number) => number,
): Promise<Tally> {
  if (buckets > MOST_BUCKETS)
    throw new ProblemError(
      error(
        'too-many-buckets',
        [],
        `That makes ${buckets} buckets, and the limit is ${MOST_BUCKETS}. Give a longer --every.`,
      ),
    );
  const found: Tally = {
    rows: 0,
    arms: new Map(),
    impressions: new Float64Array(buckets).fill(NaN),
    purchases: new Float64Array(buckets),
  };
  const adder = (counters: Counters): ((row: Float64Array, arm: string) => void) => {
    const [impressions, purchases, clicks, gmv, cm2] = [
      counters.impressions,
      counters.purchases,
      counters.clicks,
      counters.gmv,
      counters.cm2,
    ].map((name) => (name === undefined ? -1 : 1 + records.metrics.indexOf(name)));
    return (row, arm) => {
      const chances = impressions < 0 ? 1 : row[impressions];
      if (!(chances >= 0 && row[purchases] >= 0)) return;
      const totals = found.arms.get(arm) ?? newArm(found.arms, arm);
      totals.impressions += chances;
      totals.purchases += row[purchases];
      if (clicks > 0) totals.clicks += row[clicks] || 0;
      if (gmv > 0) totals.gmv += row[gmv] || 0;
      if (cm2 > 0) totals.cm2 += row[cm2] || 0;
      if (bucketOf === undefined) return;
      const bucket = bucketOf(row[0]);
      found.impressions[bucket] = (found.impressions[bucket] || 0) + chances;
      found.purchases[bucket] += row[purchases];
    };
  };
  const armCell = 'byArm' in roles || roles.armColumn === undefined ? -1 : records.headers.indexOf(roles.armColumn);
  const adders = [...('byArm' in roles ? roles.byArm : new Map([[ONLY_ARM, roles.counters]]))].map(
    ([arm, counters]) => ({ arm, add: adder(counters) }),
  );
  await records.each((row, cells) => {
    found.rows += 1;
    for (const { arm, add } of adders) {
      const name = armCell < 0 ? arm : cellText(cells[armCell]);
      if (name !== '') add(row, name);
    }
  });
  return found;
}

function newArm(arms: Map<string, Totals>, name: string): Totals {
  if (arms.size === LIMITS.arms) {
    throw new ProblemError(
      error(
        'too-many-arms',
        [],
        `The data has over ${LIMITS.arms} arms, which is the limit. Is the right column taken for the arm? Name it with --arm.`,
      ),
    );
  }
  const totals = { impressions: 0, purchases: 0, clicks: 0, gmv: 0, cm2: 0 };
  arms.set(name, totals);
  return totals;
}
