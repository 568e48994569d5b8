import type { History } from '../detector';
import { innovations, persistence } from './autoregression';
import { decompose, levelsOf, SHORTEST_LEVEL, smallMoves, type Decomposition } from './decompose';
import { trimExtremes } from './outliers';
import { describeSeasons, describeWander } from './phrases';
import { mean, median, quantile, robustSd, sortedSample } from './sample-statistics';
import { fitScores, scoreOf, ScoreTable } from './score-table';
import { scaleSeasons, SeasonCurve, type Season } from './season-curve';
import { expectedSeasons, tickOf } from './seasons';
import { findCuts, spansOf } from './segments';
import { BLOCK, shortfallOf, spreadScore } from './spread-blocks';
import { ROAMING, withTrends } from './trends';
import { measureWander } from './wander';

/** A series of measurements, of any distribution. */
export interface MeasureProfile {
  kind: 'measure';
  /** The values studied. */
  count: number;
  stepMs?: number;
  /** Whether seasons and noise grow with the level, so that all below is of the values' logarithms. */
  logarithmic: boolean;
  /** Whether the level follows a straight line between changes. */
  trending: boolean;
  seasons: Season[];
  /** Seasons in the size of the noise, as shares of it. */
  noiseSeasons: Season[];
  /** What predicts a value from those before it. */
  coefficients: number[];
  /** The typical standard deviation of the errors of that prediction. */
  spread: number;
  /** Errors smaller than this are rounding, or the misfit of a series with no noise. */
  resolution: number;
  /** How far their farther tail reaches, as a multiple of a normal's. */
  tail: number;
  wander: number[];
  spreadWander: number[];
}

/** In nats. Less than this is no reason to give up invariance to an offset. */
const LOGARITHM_MARGIN = 5;

export function studyMeasure(history: History): MeasureProfile {
  const plain = decompose(history, SHORTEST_LEVEL, withTrends);
  const logs = logarithmsIfBetter(history, plain);
  const parts = logs ?? plain;
  const { indexes, values, levels, coefficients, seasons } = parts;
  const spans = spansOf(parts.cuts, values.length);
  const residuals = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) residuals[i] = values[i] - levels[i];
  const errors = innovations(residuals, coefficients);
  const resolution = resolutionOf(history.values, logs !== undefined);
  const centre = median(errors.length, (i) => errors[i]);
  for (let i = 0; i < errors.length; i++) if (Math.abs(errors[i] - centre) < resolution) errors[i] = centre;
  const { weights } = history;
  if (weights) for (let i = 0; i < errors.length; i++) errors[i] *= Math.sqrt(weights[indexes[i]]);
  const noiseSeasons = findNoiseSeasons(history, parts, errors);
  const curve = new SeasonCurve(noiseSeasons);
  for (let i = 0; i < errors.length; i++) errors[i] /= curve.factorAt(tickOf(history, indexes[i]));

  const sorted = sortedSample(errors.length, (i) => errors[i]);
  const spread = robustSd(sorted);
  const middle = quantile(sorted, 0.5);
  const farthest = Math.max(quantile(sorted, 0.995) - middle, middle - quantile(sorted, 0.005));

  // Each stretch is scored against itself, as the detector will score it.
  const table = new ScoreTable();
  const scores = new Float64Array(errors.length);
  const blocks = new Float64Array(Math.floor(errors.length / BLOCK));
  for (const [from, to] of errors.length > 0 ? spans : []) {
    fitScores(
      table,
      sortedSample(to - from, (i) => errors[from + i]),
      spread,
    );
    for (let i = from; i < to; i++) scores[i] = scoreOf(table, errors[i]);
    const bias = mean(scores.subarray(from, to));
    for (let i = from; i < to; i++) scores[i] -= bias;
    const shortfall = shortfallOf(scores.subarray(from, to));
    for (let block = Math.floor(from / BLOCK); (block + 1) * BLOCK <= to; block++) {
      let sum = 0;
      let squares = 0;
      for (let i = block * BLOCK; i < (block + 1) * BLOCK; i++) {
        sum += scores[i];
        squares += scores[i] * scores[i];
      }
      blocks[block] = spreadScore(sum, squares, shortfall);
    }
  }
  const unit = ((1 - persistence(coefficients)) * Math.sqrt(weights ? mean(weights) : 1)) / spread;
  const shifts = levels.map((level) => level * unit);
  const spreads = levelsOf(blocks, findCuts(blocks, 5));
  return {
    kind: 'measure',
    count: values.length,
    stepMs: history.stepMs,
    logarithmic: logs !== undefined,
    trending: parts.shape === 'lines',
    seasons,
    noiseSeasons,
    coefficients,
    spread,
    resolution,
    tail: spread > 0 ? farthest / (2.576 * spread) : 1,
    wander: measureWander({
      noise: scores,
      levels: spread > 0 && parts.shape === 'steps' ? smallMoves(shifts, 1) : undefined,
      suspected: coefficients.length > 1,
    }),
    spreadWander: measureWander({
      noise: blocks.map((block, i) => block - spreads[i]),
      levels: smallMoves(spreads, 0.4),
    }),
  };
}

function resolutionOf(values: Float64Array, logarithmic: boolean): number {
  const move = (i: number): number => (logarithmic ? Math.log(values[i + 1] / values[i]) : values[i + 1] - values[i]);
  return median(values.length - 1, (i) => Math.abs(move(i))) / 100 || 0;
}

/** Ranks make skew harmless, so logarithms are only worth trying where the level itself moves about. */
function logarithmsIfBetter(history: History, plain: Decomposition): Decomposition | undefined {
  if (plain.shape === 'steps' && plain.seasons.length === 0 && persistence(plain.coefficients) < 0.2) return undefined;
  const sorted = sortedSample(history.values.length, (i) => history.values[i]);
  const top = quantile(sorted, 0.95);
  if (top < 1.3 * quantile(sorted, 0.05) || history.values.some((value) => value <= 1e-9 * Math.abs(top)))
    return undefined;
  const values = history.values.map(Math.log);
  const logs = decompose({ ...history, values }, SHORTEST_LEVEL, withTrends);
  return logs.cost + mean(values) * logs.values.length < plain.cost - LOGARITHM_MARGIN ? logs : undefined;
}

function findNoiseSeasons(history: History, { indexes, seasons }: Decomposition, errors: Float64Array): Season[] {
  if (!history.stepMs && seasons.length === 0) return [];
  const middle = median(errors.length, (i) => errors[i]);
  const values = new Float64Array(history.values.length).fill(NaN);
  for (let i = 0; i < errors.length; i++) values[indexes[i]] = Math.abs(errors[i] - middle);
  trimExtremes(values);
  const size = mean(values);
  return size > 0 ? scaleSeasons(expectedSeasons({ ...history, values }, seasons), 1 / size) : [];
}

/** Whether the series has no level to return to. */
export function roams({ coefficients }: MeasureProfile): boolean {
  return persistence(coefficients) > ROAMING;
}

export function describeMeasure(profile: MeasureProfile): string[] {
  const { coefficients, count, spread, tail } = profile;
  const kept = persistence(coefficients);
  const memory = roams(profile)
    ? 'a level that roams like a random walk, so jumps and changes of slope count'
    : `autocorrelation of ${kept.toFixed(2)}`;
  const phrases = [
    ...(spread === 0 && count > 1 ? ['values that are mostly constant'] : []),
    ...describeSeasons(profile.seasons, profile.stepMs),
    ...(profile.trending ? ['a trend, so jumps and changes of slope count'] : []),
    ...(profile.logarithmic ? ['swings that grow with the level'] : []),
    ...(profile.noiseSeasons.length > 0 ? ['noise whose size follows a cycle'] : []),
    ...(Math.abs(kept) >= 0.1 ? [memory] : []),
    ...(tail > 1.45 && count >= 200 ? ['heavy tails or outliers'] : []),
    ...describeWander(profile.wander),
  ];
  return phrases.length > 0 ? phrases : ['independent noise, with no cycle'];
}
