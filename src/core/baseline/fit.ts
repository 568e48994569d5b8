import { mean } from '../detectors/auto/sample-statistics';
import { SeasonCurve, type Season } from '../detectors/auto/season-curve';
import type { History } from '../detectors/detector';
import { fitMemory, fitMixing, type Memory, type Shocks } from './latent';
import { fitMarginal, type Marginal } from './marginal';
import { findSteady, noiseScale, type Powers, type Steady } from './steady';

/** Counts with a larger mean are as good as continuous. */
const SMALL_COUNT = 20;

/** How a normal score becomes a value. */
export type Form =
  /** Level + season + noise, rounded if `whole` and never under `floor`. */
  | { kind: 'continuous'; noise: Marginal; powers: Powers; whole: boolean; floor: number }
  /** The history's own kind of values, which a season makes more or less frequent. */
  | { kind: 'discrete'; values: Marginal }
  /** A count over its exposure, with `dispersion` times Poisson's variance. */
  | { kind: 'count'; dispersion: number };

export interface ColumnBaseline {
  level: number;
  seasons: Season[];
  memory: Memory;
  form: Form;
  /** A rate's exposures, to be replayed in a loop of whole seasons. */
  weights?: Float64Array;
}

/** What real data would look like if nothing ever changed. Plain data, for `BaselineSampler`. */
export interface Baseline {
  /** The rows that stand behind the column with the fewest, less those of incidents. Empty columns do not count. */
  historySteps: number;
  firstStep: number;
  /** Undefined for a column without values. */
  columns: (ColumnBaseline | undefined)[];
  /** See `fitMixing`. */
  mixing?: Float64Array;
}

/** The histories are aligned by step. They may hold real changes, incidents and outliers, which are left out. */
export function fitBaseline(histories: History[]): Baseline {
  const shocks: Shocks[] = [];
  const used: number[] = [];
  const columns = histories.map(exposedOnly).map((history) => {
    const { values } = history;
    if (values.every(Number.isNaN)) {
      shocks.push({ values, resolution: 0 });
      return undefined;
    }
    const steady = findSteady(history);
    const [memory, own] = fitMemory(steady.noise, steady.rows, values.length, steady.levels);
    shocks.push(own);
    used.push(steady.rows.length);
    const { level, seasons } = steady;
    const weights = history.weights && loopOf(history.weights, seasons);
    return { level, seasons, memory, form: formOf(history, steady), weights };
  });
  return {
    historySteps: used.length > 0 ? Math.min(...used) : 0,
    firstStep: histories[0]?.firstStep ?? 0,
    columns,
    mixing: fitMixing(shocks),
  };
}

/** A rate without exposure is missing, and the exposure of a row that is left out is taken from the row before it. */
function exposedOnly(history: History): History {
  const { weights } = history;
  if (!weights) return history;
  const values = history.values.map((value, row) => (weights[row] > 0 ? value : NaN));
  let last = weights.find((weight) => weight > 0) ?? 0;
  return { ...history, values, weights: weights.map((weight) => (weight >= 0 ? (last = weight) : last)) };
}

function formOf(history: History, steady: Steady): Form {
  const { rows, level, seasons, powers, discrete, noise } = steady;
  const values = Float64Array.from(rows, (row) => history.values[row]);
  const weights = Float64Array.from(rows, (row) => history.weights?.[row] ?? 1);
  const whole = values.every(Number.isInteger);
  const positive = values.every((value) => value >= 0);
  const varies = weights.some((weight) => weight !== weights[0]);
  if (positive && level > 0 && level * mean(weights) < SMALL_COUNT && (varies || (whole && seasons.length > 0))) {
    const dispersion = dispersionOf(history, steady);
    // Far more spread than Poisson's means amounts of money, and far less means a mean of measurements.
    if (dispersion > 0.4 && dispersion < 8 && (varies || values.some((value) => value > 1))) {
      return { kind: 'count', dispersion };
    }
  }
  if (discrete && (seasons.length === 0 ? !varies : level > 0 && values.includes(0))) {
    return { kind: 'discrete', values: fitMarginal(values) };
  }
  return { kind: 'continuous', noise: fitMarginal(noise), powers, whole, floor: positive ? 0 : -Infinity };
}

/** Pearson's estimate, from totals so that rows which expect almost nothing do not dominate it. */
function dispersionOf({ weights, firstStep }: History, { rows, level, seasons, noise, powers }: Steady): number {
  const curve = new SeasonCurve(seasons);
  let [squares, expected] = [0, 0];
  rows.forEach((row, i) => {
    const weight = weights?.[row] ?? 1;
    const season = curve.at(firstStep + row);
    squares += (weight * noise[i] * noiseScale(powers, level, season, weight)) ** 2;
    expected += weight * Math.max(0, level + season);
  });
  return squares / expected;
}

function loopOf(weights: Float64Array, seasons: Season[]): Float64Array {
  const period = Math.max(1, ...seasons.map((season) => season.period));
  return weights.slice(0, Math.round(Math.floor(weights.length / period) * period) || weights.length);
}
