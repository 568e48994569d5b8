import type { History } from '../detector';
import { fitAutoregression, innovations } from './autoregression';
import { trimExtremes, withoutRareSpikes, withoutSpikes } from './outliers';
import { mean } from './sample-statistics';
import { SeasonCurve, type Season } from './season-curve';
import { calendarPeriods, findSeasons, tickOf } from './seasons';
import { cutPenalty, findCuts, spansOf } from './segments';

/** With this much data there are cycles enough that a change hardly disturbs the first fit of the seasons. */
const LONG = 30_000;
/** The share of values at 0 from which a series is sparse. */
const SPARSE = 0.3;
export const SHORTEST_LEVEL = 5;
const FEW_CYCLES = 10;
export const RESTLESS_CUTS = 5;
/** In standard deviations of the noise. */
const SMALL_CUT = 2.5;

/** A series as seasons + levels + autocorrelated noise. The arrays hold only the values that are not missing. */
export interface Decomposition {
  seasons: Season[];
  /** Where each value is in the history. */
  indexes: Int32Array;
  /** The values less their seasons, outliers included. */
  values: Float64Array;
  /** Between cuts the level is constant, or a straight line, or the drift of a random walk. */
  shape: 'steps' | 'lines' | 'walk';
  /** The level of each value. */
  levels: Float64Array;
  /** Where the level changes, clearest first. */
  cuts: number[];
  /** What predicts the noise from its past; see `fitAutoregression`. */
  coefficients: number[];
  /** Minus the log likelihood, with a penalty for each parameter. It compares fits of the same series. */
  cost: number;
}

/**
 * Separates seasons from real changes, and both from the noise. A level lasts at least `shortest` values.
 * `reshape` may offer a better account of a fit than its steps.
 */
export function decompose(
  history: History,
  shortest = SHORTEST_LEVEL,
  reshape = (stepped: Decomposition): Decomposition => stepped,
): Decomposition {
  const indexes = presentIndexes(history.values);
  // In sparse data the spikes are the signal.
  const sparse = isSparse(history.values, indexes);
  const filter = sparse ? (values: Float64Array): Float64Array => values.slice() : withoutSpikes;
  const calm = sparse ? history.values : withoutRareSpikes(history.values, indexes);
  const seasonsWithout = (levels?: Float64Array): Season[] => {
    const values = calm.slice();
    if (levels) for (let i = 0; i < indexes.length; i++) values[indexes[i]] -= levels[i];
    trimExtremes(values);
    return findSeasons({ ...history, values });
  };
  const first = fit(history, indexes, seasonsWithout(), filter, shortest);
  // A few changes at even intervals look like a cycle too.
  const period = first.seasons[0]?.period ?? 0;
  if (history.values.length < FEW_CYCLES * period && !calendarPeriods(history).includes(period)) {
    const stepped = fit(history, indexes, [], filter, shortest);
    if (stepped.cost < first.cost) return reshape(stepped);
  }
  const reshaped = reshape(first);
  if (first.cuts.length === 0) return reshaped;

  // A large change can hide a season, whose swings then pass for further changes. So seasons are sought again
  // with the clearest change taken out, then the clearest two, four and so on.
  let best = first;
  for (let count = indexes.length > LONG ? Infinity : 1; ; count *= 2) {
    const { values, cuts } = best;
    const seasons = seasonsWithout(levelsOf(filter(values), cuts.slice(0, count)));
    const next = seasons.length + best.seasons.length > 0 ? fit(history, indexes, seasons, filter, shortest) : best;
    if (next.cost < best.cost) best = next;
    if (count >= best.cuts.length) break;
  }
  // A trend fitted with steps leaves a sawtooth, which passes for a season.
  const other = best === first ? reshaped : reshape(best);
  return other.cost < reshaped.cost ? other : reshaped;
}

function fit(
  history: History,
  indexes: Int32Array,
  seasons: Season[],
  filter: typeof withoutSpikes,
  shortest: number,
): Decomposition {
  const curve = new SeasonCurve(seasons);
  const values = new Float64Array(indexes.length);
  for (let i = 0; i < values.length; i++)
    values[i] = history.values[indexes[i]] - curve.at(tickOf(history, indexes[i]));
  const clean = filter(values);
  const centre = mean(clean);
  const noise = new Float64Array(clean.length);
  for (let i = 0; i < noise.length; i++) noise[i] = clean[i] - centre;
  const cuts = withoutRestlessness(noise, findCuts(noise, shortest));
  const levels = levelsOf(noise, cuts);
  for (let i = 0; i < noise.length; i++) {
    noise[i] -= levels[i];
    levels[i] += centre;
  }
  const coefficients = fitAutoregression(noise, cuts.length + 1);
  const parts = { seasons, indexes, values, shape: 'steps', levels, cuts, coefficients } as const;
  return { ...parts, cost: costOf(parts, clean) };
}

/** `clean` is the values with their spikes filtered out. */
export function costOf(parts: Omit<Decomposition, 'cost'>, clean: Float64Array): number {
  const { seasons, values, levels, cuts, coefficients } = parts;
  const noise = new Float64Array(clean.length);
  for (let i = 0; i < noise.length; i++) noise[i] = clean[i] - levels[i];
  const errors = innovations(noise, coefficients);
  const centre = mean(errors);
  const penalty = cuts.length * cutPenalty(values.length) + 3 * seasons.flatMap(({ harmonics }) => harmonics).length;
  let size = 0;
  // What the filter took off counts too, or a fit would gain by leaving a recurring spike to it.
  for (let i = 0; i < errors.length; i++) size += Math.abs(errors[i] - centre) + Math.abs(values[i] - clean[i]);
  // The first values have no errors, and each coefficient is a parameter too.
  const order = coefficients.length;
  return penalty + values.length * Math.log(size / (values.length - order)) + (order * Math.log(values.length)) / 2;
}

/**
 * Drops the small cuts of a series that has many and is autocorrelated even between them. Such a level is never at
 * rest, so they are its noise. Steps in independent noise all stay, however many and small.
 */
export function withoutRestlessness(values: Float64Array, cuts: number[]): number[] {
  if (cuts.length < RESTLESS_CUTS) return cuts;
  const levels = levelsOf(values, cuts);
  let squares = 0;
  let products = 0;
  for (let i = 1; i < values.length; i++) {
    squares += (values[i] - levels[i]) ** 2;
    products += (values[i] - levels[i]) * (values[i - 1] - levels[i - 1]);
  }
  const limit = SMALL_CUT * Math.sqrt(squares / values.length);
  const large = cuts.filter((cut) => Math.abs(levels[cut] - levels[cut - 1]) > limit);
  const correlated = products / squares > 0.05 + 2 / Math.sqrt(values.length);
  return correlated && cuts.length - large.length >= RESTLESS_CUTS ? large : cuts;
}

/** The fitted levels, starting from 0 and without their large steps: what may be wander rather than change. */
export function smallMoves(levels: Float64Array, noiseSd: number): Float64Array | undefined {
  const moves = new Float64Array(levels.length);
  let any = false;
  for (let i = 1; i < levels.length; i++) {
    const jump = levels[i] - levels[i - 1];
    const isSmall = jump !== 0 && Math.abs(jump) <= SMALL_CUT * noiseSd;
    moves[i] = moves[i - 1] + (isSmall ? jump : 0);
    any ||= isSmall;
  }
  return any ? moves : undefined;
}

export function levelsOf(values: Float64Array, cuts: readonly number[]): Float64Array {
  const levels = new Float64Array(values.length);
  for (const [from, to] of spansOf(cuts, values.length)) levels.fill(mean(values.subarray(from, to)), from, to);
  return levels;
}

export function isSparse(values: Float64Array, indexes: Int32Array): boolean {
  let zeros = 0;
  for (let i = 0; i < indexes.length; i++) if (values[indexes[i]] === 0) zeros++;
  return zeros >= SPARSE * indexes.length;
}

export function presentIndexes(values: Float64Array): Int32Array {
  const indexes = new Int32Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) indexes[count++] = i;
  return indexes.subarray(0, count);
}
