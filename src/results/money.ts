import { DAY_MS } from '../core/duration';
import { estimate, ratioEstimate } from './estimate';
import type { Money } from './result';
import type { Outcomes } from './summarise';

/** The same replicates four ways: with and without the drift, and with and without the response. */
export interface MoneyRuns {
  responding: Outcomes;
  ignoring: Outcomes;
  calmResponding: Outcomes;
  calmIgnoring: Outcomes;
}

/** Differences are taken in regret, which is the expected reward lost and so has far less noise than the reward. */
export function money(runs: MoneyRuns, incidentsPerYear: number, runMs: number, detectors: readonly string[]): Money {
  const { responding, ignoring, calmResponding, calmIgnoring } = runs;
  const runsPerYear = (365 * DAY_MS) / runMs;
  const wasted = calmResponding.regret.map((regret, i) => regret - calmIgnoring.regret[i]);
  const falseAlarms = wasted.map((_, i) =>
    detectors.reduce((sum, name) => sum + calmResponding[`detectors.${name}.alarms`][i], 0),
  );
  // The run with drift has its false alarms too; adding their cost back keeps them from being charged twice.
  const saved = wasted.map(
    (cost, i) => (ignoring.regret[i] - responding.regret[i] + cost) / responding['basis.changes'][i],
  );
  return {
    incidentsPerYear,
    savedPerIncident: estimate(saved),
    costPerFalseAlarm: ratioEstimate(wasted, falseAlarms),
    falseAlarmsPerYear: estimate(falseAlarms.map((count) => count * runsPerYear)),
    netPerYear: estimate(saved.map((saving, i) => incidentsPerYear * saving - runsPerYear * wasted[i])),
  };
}
