import type { History } from '../detector';
import { decompose, isSparse, presentIndexes, smallMoves } from './decompose';
import { describeSeasons, describeWander } from './phrases';
import { clamp, mean, median, NORMAL_MAD, quantile, sortedSample } from './sample-statistics';
import { scaleSeasons, SeasonCurve, type Season } from './season-curve';
import { CLIP } from './score-table';
import { tickOf } from './seasons';
import { measureWander } from './wander';

/** A series of counts, clicks or sparse amounts, whose variance follows its mean. */
export interface CountProfile {
  kind: 'counts';
  /** The values studied. */
  count: number;
  stepMs?: number;
  /** Only 0 and 1. */
  binary: boolean;
  rate: boolean;
  /** For a share that is usually full (1 or 100): what is counted is the shortfall from this. */
  ceiling?: number;
  /** As shares of the level. */
  seasons: Season[];
  /** The variance of a count over its mean, at small exposures. */
  dispersion: number;
  /** The variance at exposure e is 1 + `crowding`·e times more, as when each bucket has a rate of its own. */
  crowding: number;
  wander: number[];
}

/** As a share of a busy row's exposure. */
const SLIGHT = 0.02;
const CROWDINGS = [0, 0.15, 0.3, 0.6, 1.2, 2.5, 6, 20];

/** The profile of a series that is a rate, or that keeps returning to 0 or to a ceiling. Undefined for others. */
export function studyCounts(history: History, ceiling?: number): CountProfile | undefined {
  const telling = withoutSlight(history);
  const values = ceiling === undefined ? telling : telling.map((value) => ceiling - value);
  const { weights, stepMs } = history;
  const indexes = presentIndexes(values);
  const { length } = indexes;
  let events = 0;
  let alone = 0;
  let binary = !weights;
  for (let i = 0; i < length; i++) {
    const value = values[indexes[i]];
    if (value < 0) return undefined;
    if (value === 0) continue;
    events++;
    if (i > 0 && values[indexes[i - 1]] === 0) alone++;
    if (value !== 1) binary = false;
  }
  // One long outage also holds many zeros, but the other values do not sit among them.
  const sparse = isSparse(values, indexes) && alone >= 0.15 * events;
  if (length === 0 || !(weights || (events > 0 && (binary || sparse)))) return undefined;

  // Long enough to hold a few events, unless all of them may be one burst.
  const shortest = Math.ceil(Math.max(5, Math.min((5 * length) / Math.max(1, events), events / 2)));
  const parts = decompose({ ...history, values }, shortest);
  const level = mean(values, weights);
  const seasons = level > 0 ? scaleSeasons(parts.seasons, 1 / level) : [];
  const curve = new SeasonCurve(seasons);
  const rates = new Float64Array(length);
  const exposures = new Float64Array(length);
  for (let i = 0; i < length; i++) {
    const factor = curve.factorAt(tickOf(history, indexes[i]));
    rates[i] = values[indexes[i]] / factor;
    exposures[i] = factor * (weights ? weights[indexes[i]] : 1);
  }
  const shape = { count: length, stepMs, binary: binary && seasons.length === 0, rate: !!weights, ceiling, seasons };
  if (level === 0) return { kind: 'counts', ...shape, dispersion: 1, crowding: 0, wander: [1] };
  const levels = parts.levels.map((own) => Math.max(own, level * 1e-6));
  return { kind: 'counts', ...shape, ...studyNoise({ rates, exposures, levels }, shape.binary) };
}

/** Rows with a sliver of the usual exposure say little of the series, but would count as much as any in finding its levels. */
function withoutSlight({ values, weights }: History): Float64Array {
  if (weights === undefined) return values;
  const known = sortedSample(values.length, (i) => (Number.isNaN(values[i]) ? NaN : weights[i]));
  const least = SLIGHT * quantile(known, 0.9);
  return values.map((value, i) => (weights[i] < least ? NaN : value));
}

/** The most that a count with this mean is taken to be: about `CLIP` standard deviations up, allowing for skew. */
export function clipCount(count: number, expected: number, dispersion: number): number {
  const reach = CLIP * Math.sqrt(dispersion * expected);
  const skew = (CLIP * CLIP * dispersion) / 6;
  return clamp(count, expected > 3 * skew ? expected - reach + skew : 0, expected + reach + skew);
}

interface Rates {
  rates: Float64Array;
  exposures: Float64Array;
  levels: Float64Array;
}

function studyNoise(data: Rates, binary: boolean): Pick<CountProfile, 'dispersion' | 'crowding' | 'wander'> {
  const { rates, levels } = data;
  const crowding = fitCrowding(data);
  const weights = data.exposures.map((exposure) => exposure / (1 + crowding * exposure));
  const dispersion = binary ? 1 : fitDispersion({ rates, levels, exposures: weights });
  const noise = new Float64Array(rates.length);
  for (let i = 0; i < rates.length; i++) {
    const clipped = clipCount(rates[i] * weights[i], levels[i] * weights[i], dispersion) / weights[i];
    const share = binary ? Math.max(0.01, 1 - levels[i]) : 1;
    noise[i] = (clipped - levels[i]) / Math.sqrt(dispersion * levels[i] * share);
  }
  const steadied = levels.map((level) => 2 * Math.sqrt(level / dispersion));
  return {
    dispersion,
    crowding,
    wander: measureWander({ noise, levels: smallMoves(steadied, mean(weights) ** -0.5), weights }),
  };
}

function fitDispersion({ rates, exposures, levels }: Rates): number {
  const pearson = (i: number): number => (exposures[i] * (rates[i] - levels[i]) ** 2) / levels[i];
  const typical = mean(levels) * mean(exposures);
  const sizes = sortedSample(rates.length, (i) => rates[i] * exposures[i] || NaN);
  // A robust start: the typical residual where counts are dense, and the typical event where they are sparse.
  const dense = sizes.length > 0.8 * Math.min(rates.length, 2000);
  let dispersion = dense ? median(rates.length, pearson) / NORMAL_MAD ** 2 : quantile(sizes, 0.5) || 1;
  let skew = 0;
  for (let round = 0; round < 3; round++) {
    let squares = 0;
    let cubes = 0;
    let total = 0;
    for (let i = 0; i < rates.length; i++) {
      const expected = levels[i] * exposures[i];
      const excess = clipCount(rates[i] * exposures[i], expected, dispersion) - expected;
      squares += excess * excess;
      cubes += excess * excess * excess;
      total += expected;
    }
    dispersion = Math.max(squares / total, 1e-9 * typical);
    skew = cubes / squares || 0;
  }
  // Sparse amounts of mixed sizes are more skewed than counts with the same variance, and the tail follows the skew.
  return dense ? dispersion : clamp(skew, dispersion, 1.25 * dispersion);
}

/** Picks the crowding that best evens out the residuals' sizes between quiet and busy buckets. */
function fitCrowding({ rates, exposures, levels }: Rates): number {
  const usual = mean(exposures);
  // A bucket that expects next to nothing mostly gets nothing, which would pass for steadiness.
  const picks = sortedSample(rates.length, (i) => (exposures[i] * levels[i] >= 1 ? i : NaN), 6000);
  if (picks.length === 0) return 0;
  const squares = picks.map((i) => (exposures[i] * (rates[i] - levels[i]) ** 2) / levels[i]);
  const limit = quantile(squares.slice().sort(), 0.995);
  let best = 0;
  let lowest = Infinity;
  for (const candidate of CROWDINGS) {
    let sum = 0;
    let logs = 0;
    for (let k = 0; k < picks.length; k++) {
      const factor = 1 + (candidate * exposures[picks[k]]) / usual;
      sum += Math.min(limit, squares[k]) / factor;
      logs += Math.log(factor);
    }
    const cost = picks.length * Math.log(sum) + logs + (candidate > 0 ? 3 : 0);
    if (cost < lowest) [best, lowest] = [candidate, cost];
  }
  return best / usual;
}

/** What an exposure is worth, given the season and the spread beyond Poisson. */
export class Exposure {
  private readonly curve: SeasonCurve;
  private readonly crowding: number;

  constructor({ seasons, crowding }: CountProfile) {
    this.curve = new SeasonCurve(seasons);
    this.crowding = crowding;
  }

  factorAt(step: number): number {
    return this.curve.factorAt(step);
  }

  effective(exposure: number): number {
    return exposure / (1 + this.crowding * exposure);
  }
}

export function describeCounts(profile: CountProfile): string[] {
  const { binary, rate, ceiling, dispersion, crowding } = profile;
  const sparse = ceiling === undefined ? 'counts or amounts that are often 0' : `values that are often ${ceiling}`;
  return [
    binary ? 'yes-or-no values' : rate ? 'counts against their exposure' : sparse,
    ...(rate && (dispersion > 1.2 || crowding > 0) ? ['more spread than Poisson counts'] : []),
    ...describeSeasons(profile.seasons, profile.stepMs),
    ...describeWander(profile.wander),
  ];
}
