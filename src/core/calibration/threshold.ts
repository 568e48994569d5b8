import type { Records } from './records';

/** Aiming a little under the budget leaves room for sampling error. */
const AIM = 0.95;
const BINS = 100;
/** Above all evidence of exactly 0, which constant data gives. */
const LOWEST = 1e-6;

/** In `stepCost` units: what calibration may usually spend, and what it may to avoid extrapolating. */
const USUAL_WORK = 3e7;
const MOST_WORK = 6e7;
const USUAL_RUNS = 600;
const FEWEST_RUNS = 150;

/** How many change-free runs to make, and how long. */
export interface Effort {
  runs: number;
  horizon: number;
}

export function effortFor(budget: number, stepCost: number): Effort {
  // A short budget is also checked over several of its lengths, since a warm-up hides part of the first.
  const horizon = Math.ceil(Math.max(budget, Math.min(10 * budget, 5000)));
  const runs = Math.max(FEWEST_RUNS, Math.min(USUAL_RUNS, Math.floor(USUAL_WORK / (horizon * stepCost))));
  const affordable = Math.max(3000, Math.floor(MOST_WORK / (runs * stepCost)));
  return { runs, horizon: Math.min(horizon, affordable) };
}

/** The lowest threshold whose expected number of false alarms from a fresh start stays within the budget. */
export function thresholdFor(runs: readonly Records[], horizon: number, budget: number): number {
  const found = budget <= horizon ? withinHorizon(runs, horizon, budget) : beyondHorizon(runs, horizon, budget);
  return roundUp(Math.max(LOWEST, found));
}

/** To four figures, so that the threshold can be written down and stays the same. */
export function roundUp(value: number): number {
  const unit = 10 ** (Math.floor(Math.log10(value)) - 3);
  return Number((Math.ceil(value / unit + 1e-6) * unit).toPrecision(4));
}

function withinHorizon(runs: readonly Records[], horizon: number, budget: number): number {
  const span = Math.min(horizon, 10 * budget);
  const holds = (threshold: number): boolean => {
    const alarms = expectedAlarms(runs, span, threshold);
    const by = (steps: number): number => alarms[Math.round((BINS * steps) / span)];
    // Few alarms stand behind the shortest check, so it is allowed one and a half standard errors.
    const early = 0.1 + 1.5 * Math.sqrt(0.1 / runs.length);
    return (
      by(budget / 10) <= early && by(0.3 * budget) <= 0.3 && by(budget) <= AIM && by(span) <= (AIM * span) / budget
    );
  };
  const candidates = Float64Array.from([
    0,
    ...runs.flatMap((records) => [...records.filter((_, i) => i % 2 === 1)]),
  ]).sort();
  let [low, high] = [0, candidates.length - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(candidates[middle])) high = middle;
    else low = middle + 1;
  }
  return candidates[low];
}

/** By the end of each bin of `span`. A detector starts afresh after an alarm, so this solves the renewal equation. */
export function expectedAlarms(runs: readonly Records[], span: number, threshold: number): Float64Array {
  const firstIn = new Float64Array(BINS + 1);
  for (const records of runs) {
    let at = 0;
    while (at < records.length && records[at + 1] <= threshold) at += 2;
    if (records[at] < span) firstIn[1 + Math.floor((BINS * records[at]) / span)] += 1 / runs.length;
  }
  const alarms = new Float64Array(BINS + 1);
  for (let bin = 1; bin <= BINS; bin++) {
    let sum = 0;
    // A first alarm is taken to fall in the middle of its bin.
    for (let first = 1; first <= bin; first++)
      sum += firstIn[first] * (1 + (alarms[bin - first] + alarms[bin - first + 1]) / 2);
    alarms[bin] = sum / (1 - firstIn[1] / 2);
  }
  return alarms;
}

/** Extends the top third of the runs' maxima as an exponential tail. */
function beyondHorizon(runs: readonly Records[], horizon: number, budget: number): number {
  const maxima = runs.map((records) => records.at(-1) ?? 0).sort((a, b) => b - a);
  const top = Math.floor(runs.length / 3);
  // The rate of first alarms per horizon that the i-th highest maximum would give as a threshold.
  const logRate = (i: number): number => Math.log(-Math.log1p(-(i + 0.5) / runs.length));
  let [rise, fall] = [0, 0];
  for (let i = 0; i < top; i++) {
    rise += maxima[i] - maxima[top];
    fall += logRate(top) - logRate(i);
  }
  const extended = maxima[top] + (rise / fall) * (logRate(top) - Math.log((AIM * horizon) / budget));
  return Math.max(extended, withinHorizon(runs, horizon, horizon));
}
