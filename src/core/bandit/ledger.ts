import type { Column } from '../engine/columns';
import type { EnvironmentMetric, Outcome } from '../environments/environment';

/** How a bandit's metrics are laid out in the row. */
export interface Accounts {
  /** The environment's own, besides `reward`. */
  metrics: readonly EnvironmentMetric[];
  arms: readonly string[];
  /** A step may hold several impressions or rewards, so counts are reported too. */
  counted: boolean;
  /** Metrics that some detector watches by arm. */
  byArm: readonly string[];
}

/** `settled` counts the impressions whose rewards have arrived: the exposure of late rates. */
const COUNTS = ['impressions', 'settled', 'purchases'];

function metricsOf({ metrics, counted }: Accounts): EnvironmentMetric[] {
  const counts = counted ? COUNTS.map((name) => ({ name, late: name !== 'impressions' })) : [];
  return [{ name: 'reward', late: true }, ...metrics, ...counts];
}

/** The metrics that have a series for each arm: the counts, as in a shop's own data, and those watched by arm. */
function splitMetrics(accounts: Accounts): EnvironmentMetric[] {
  const { byArm } = accounts;
  const wanted = byArm.length > 0 ? [...byArm, ...COUNTS] : ['impressions', 'purchases'];
  return metricsOf(accounts).filter(({ name }) => wanted.includes(name));
}

export function ledgerColumns(accounts: Accounts): Column[] {
  const column = ({ name, perImpression, late }: EnvironmentMetric, arm?: string): Column => {
    const suffix = arm === undefined ? '' : `.${arm}`;
    return {
      name: name + suffix,
      role: 'metric',
      ...(arm !== undefined && { metric: name, series: arm }),
      ...(accounts.counted && perImpression && { exposure: (late ? 'settled' : 'impressions') + suffix }),
    };
  };
  return [
    ...metricsOf(accounts).map((metric) => column(metric)),
    ...splitMetrics(accounts).flatMap((metric) => accounts.arms.map((arm) => column(metric, arm))),
  ];
}

/** Adds up a step's outcomes, in all and by arm, and writes them into the row as metrics. */
export class Ledger {
  /** A line of totals for the whole step, then one for each arm: reward, the metrics, and the three counts. */
  private readonly totals: Float64Array;
  private readonly width: number;
  private readonly late: boolean[];
  private readonly whole: EnvironmentMetric[];
  private readonly split: number[];
  private readonly arms: number;

  constructor(
    accounts: Accounts,
    private readonly row: Float64Array,
  ) {
    this.whole = metricsOf(accounts).map(({ name, late = false, perImpression = false }) => ({
      name,
      late,
      perImpression,
    }));
    this.split = Array.from(splitMetrics(accounts), (metric) =>
      this.whole.findIndex(({ name }) => name === metric.name),
    );
    this.late = accounts.metrics.map(({ late }) => late === true);
    this.arms = this.split.length > 0 ? accounts.arms.length : 0;
    this.width = 1 + accounts.metrics.length + COUNTS.length;
    this.totals = new Float64Array((1 + this.arms) * this.width);
  }

  /** For a step of one impression with no delay, whose outcome is the row as it stands. */
  writeOnly(arm: number, { reward, metrics }: Outcome): void {
    const { row, split, arms } = this;
    row[0] = reward;
    for (let m = 0; m < metrics.length; m++) row[1 + m] = metrics[m];
    for (let s = 0, slot = this.whole.length; s < split.length; s++) {
      for (let other = 0; other < arms; other++) row[slot++] = other === arm ? row[split[s]] : NaN;
    }
  }

  /** Books the part of an outcome that is known at once or, with `late`, the part that comes with the reward. */
  book(arm: number, outcome: Outcome, late: boolean): void {
    this.add(0, outcome, late);
    if (this.arms > 0) this.add((1 + arm) * this.width, outcome, late);
  }

  write(): void {
    const { row, whole, split, arms } = this;
    let slot = 0;
    for (; slot < whole.length; slot++) row[slot] = this.valueOf(0, slot);
    for (let s = 0; s < split.length; s++) {
      for (let arm = 0; arm < arms; arm++) row[slot++] = this.valueOf((1 + arm) * this.width, split[s]);
    }
    this.totals.fill(0);
  }

  private add(line: number, { reward, metrics, count, conversions }: Outcome, late: boolean): void {
    const { totals } = this;
    for (let m = 0; m < metrics.length; m++) if (this.late[m] === late) totals[line + 1 + m] += metrics[m];
    const counts = line + 1 + metrics.length;
    totals[counts + Number(late)] += count;
    if (!late) return;
    totals[line] += reward;
    totals[counts + 2] += conversions;
  }

  private valueOf(line: number, metric: number): number {
    const { late, perImpression } = this.whole[metric];
    const total = this.totals[line + metric];
    const exposure = this.totals[line + this.width - COUNTS.length + Number(late)];
    // An arm with no traffic has counts of 0, and no other value.
    if (exposure === 0) return perImpression || (line > 0 && metric < this.width - COUNTS.length) ? NaN : 0;
    return perImpression ? total / exposure : total;
  }
}
