import { basename } from 'node:path';
import { DAY_MS } from '../core/duration';
import { error, ProblemError } from '../core/problem';
import { estimateLag } from '../core/replay/estimate-lag';
import { FIRST_MONDAY_MS } from '../core/time';
import { openRecords } from '../sources/files';
import type { Access } from '../sources/source';
import { naturalOrder } from '../sources/spool';
import { guessRoles, type ColumnChoices, type Counters } from './roles';
import { scenarioText, type Fitted, type FittedArm } from './scenario-text';
import { fitTraffic } from './seasons';
import { shrinkRates } from './shrink';
import { glanceAt, tally, type Tally } from './tally';

const HOUR_MS = DAY_MS / 24;
const WEEK_MS = 7 * DAY_MS;
/** Finer counts are gathered into steps this long, so that a month stays quick to simulate. */
const SHORTEST_STEP_MS = HOUR_MS / 4;
/** A cycle, and the harmonic that shapes it, are tried only when it is seen about twice. */
const REPEATS_NEEDED = 1.95;
const LAG_BUCKETS = 20_000;

export interface FitOptions extends ColumnChoices {
  /** The length of a step. By default an hour for a log of impressions, and the data's own for counts. */
  everyMs?: number;
  signal?: AbortSignal;
}

/** A commented scenario for the shop behind a log of impressions or of bucketed counts. Throws `ProblemError`. */
export async function fitScenario(file: string, access: Access, options: FitOptions = {}): Promise<string> {
  const records = await openRecords({ path: file }, access, options.signal);
  const { binary, first, last, spacingMs } = await glanceAt(records);
  const roles = guessRoles(
    records.headers.filter((name) => name !== records.timeColumn),
    records.metrics,
    binary,
    options,
  );
  const [counters] = 'byArm' in roles ? roles.byArm.values() : [roles.counters];
  const isLog = counters.impressions === undefined;

  const rowMs = isLog ? 1 : spacingMs;
  const stepMs = Math.ceil((options.everyMs ?? (isLog ? HOUR_MS : SHORTEST_STEP_MS)) / rowMs) * rowMs;
  const stepOf = (time: number): number => Math.floor((time - FIRST_MONDAY_MS) / stepMs);
  const timed = last > first;
  const counts = await tally(
    records,
    roles,
    timed ? stepOf(last) - stepOf(first) + 1 : 0,
    timed ? (time) => stepOf(time) - stepOf(first) : undefined,
  );
  const arms = fitArms(counts, counters);

  const fitted: Fitted = { file: basename(file), rows: counts.rows, counted: counters.purchases, arms };
  if (timed) {
    // In a log, a bucket with no row had no traffic.
    const impressions = isLog ? counts.impressions.map((count) => count || 0) : counts.impressions;
    if (impressions.length > 4 && stepMs > rowMs) impressions[0] = impressions[impressions.length - 1] = NaN;
    const periods = [DAY_MS, WEEK_MS]
      .map((ms) => ms / stepMs)
      .filter((period) => REPEATS_NEEDED * period <= impressions.length)
      .flatMap((period) => [period, period / 2])
      .filter((period) => Number.isInteger(period) && period >= 3);
    const series = { counts: counts.purchases.subarray(0, LAG_BUCKETS), chances: impressions.subarray(0, LAG_BUCKETS) };
    const times = series.counts.map((_, step) => first + step * stepMs);
    const lagSteps = isLog ? 0 : estimateLag([series], times).mean;
    fitted.timed = { ...fitTraffic(impressions, stepOf(first), periods), stepMs, lagSteps };
  }
  return scenarioText(fitted);
}

/** A price or margin from this few purchases counts as much as the shop's as a whole. */
const PRIOR_PURCHASES = 5;

function fitArms({ arms }: Tally, counters: Counters): FittedArm[] {
  const served = [...arms].filter(([, { impressions }]) => impressions > 0).sort(([a], [b]) => naturalOrder(a, b));
  const totals = served.map(([, total]) => total);
  const sumOf = (key: keyof Counters): number => totals.reduce((sum, total) => sum + total[key], 0);
  if (totals.length === 0)
    throw new ProblemError(error('no-data', [], 'The data has no impressions to fit. Check its columns.'));
  if (sumOf('purchases') > sumOf('impressions')) {
    throw new ProblemError(
      error(
        'not-a-rate',
        [],
        `"${counters.purchases}" adds up to more than the impressions, so it cannot count their purchases. Name the columns with --count and --of.`,
      ),
    );
  }
  const [cvrs, ctrs] = (['purchases', 'clicks'] as const).map((key) =>
    shrinkRates(totals.map((total) => ({ successes: total[key], trials: total.impressions }))),
  );
  const priced = sumOf('gmv') > 0 && sumOf('purchases') > 0;
  const perPurchase = (key: 'gmv' | 'cm2', arm: number): number =>
    (totals[arm][key] + (PRIOR_PURCHASES * sumOf(key)) / sumOf('purchases')) /
    (totals[arm].purchases + PRIOR_PURCHASES);
  return served.map(([name, { impressions, purchases }], arm) => ({
    name,
    cvr: cvrs[arm],
    ctr: counters.clicks === undefined ? undefined : Math.max(ctrs[arm], cvrs[arm]),
    price: priced ? Math.max(0, perPurchase('gmv', arm)) : undefined,
    margin:
      priced && counters.cm2 !== undefined ? Math.min(1, perPurchase('cm2', arm) / perPurchase('gmv', arm)) : undefined,
    impressions,
    purchases,
  }));
}
