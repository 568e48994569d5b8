import { decompose } from '../detectors/auto/decompose';
import { clamp, mean, median } from '../detectors/auto/sample-statistics';
import { SeasonCurve, type Season } from '../detectors/auto/season-curve';
import { cutPenalty, findCuts, spansOf } from '../detectors/auto/segments';
import type { History } from '../detectors/detector';
import { poissonDivergence } from '../math/divergence';
import { normalScores } from './latent';
import { hasFewValues, lowestShare, UNTRUSTED } from './marginal';

/** A stretch under this share of the longest is an incident. */
const INCIDENT = 0.1;
/** A few events in a row are no new level of sparse data, and a spread takes as many values to measure. */
const SHORTEST = 30;
/** A season that is a share of the level is kept from taking it to 0. */
const LEAST_SHARE = 0.05;

/** How the noise's standard deviation varies: as (seasonal level)^level / weight^weight. */
export interface Powers {
  level: number;
  weight: number;
}

/** A history with its changes and incidents taken out, at the level and spread of its longest steady stretch. */
export interface Steady {
  seasons: Season[];
  level: number;
  powers: Powers;
  /** Mostly one value, or only a few. Such data cannot be moved to another level, so other levels are left out. */
  discrete: boolean;
  /** The rows kept. */
  rows: number[];
  /** For each, (value − level − season) / `noiseScale`. */
  noise: Float64Array;
  /** How many levels were fitted. */
  levels: number;
}

export function noiseScale(powers: Powers, level: number, season: number, weight: number): number {
  const seasonal = powers.level === 0 ? 1 : Math.max(LEAST_SHARE, 1 + season / level) ** powers.level;
  return powers.weight === 0 ? seasonal : seasonal / weight ** powers.weight;
}

/** The history has at least one value. */
export function findSteady(history: History): Steady {
  const sorted = history.values.filter((value) => !Number.isNaN(value)).sort();
  const discrete = hasFewValues(sorted) || lowestShare(sorted) > 0.2;
  const { seasons, indexes, values, cuts } = decompose(history, lowestShare(sorted) > 0.5 ? SHORTEST : undefined);
  const weights = Float64Array.from(indexes, (row) => history.weights?.[row] ?? 1);
  const spans = spansOf(cuts, values.length).sort(longestFirst);
  const stretches = discrete ? likeTheFirst(spans, values, sorted[0]) : withoutIncidents(spans);
  const groups = discrete ? [stretches.flatMap(indexesOf)] : stretches.map(indexesOf);
  const levels = groups.map((group) => {
    const part = Float64Array.from(group, (i) => values[i]);
    return mean(
      discrete ? part : winsorised(part),
      Float64Array.from(group, (i) => weights[i]),
    );
  });
  const [level] = levels;

  const kept = groups.flatMap((group, index) => group.map((at) => ({ at, level: levels[index] })));
  kept.sort((a, b) => a.at - b.at);
  const curve = new SeasonCurve(seasons);
  const season = Float64Array.from(kept, ({ at }) => curve.at(history.firstStep + indexes[at]));
  const residuals = Float64Array.from(kept, ({ at, level }) => values[at] - level);
  const scaleOf = (powers: Powers, i: number): number => noiseScale(powers, level, season[i], weights[kept[i].at]);
  const candidates = (seasons.length > 0 && sorted[0] >= 0 && level > 0 ? [0, 0.5, 1] : [0]).flatMap((power) =>
    (history.weights ? [0.5, 0.25, 0] : [0]).map((weight) => ({ level: power, weight })),
  );
  const powers = likeliest(candidates, residuals, scaleOf);
  const noise = residuals.map((residual, i) => residual / scaleOf(powers, i));

  const usable = discrete ? [...noise.keys()] : evenSpread(noise);
  return {
    seasons,
    level,
    powers,
    discrete,
    rows: usable.map((i) => indexes[kept[i].at]),
    noise: Float64Array.from(usable, (i) => noise[i]),
    levels: levels.length,
  };
}

type Span = [from: number, to: number];

function longestFirst(a: Span, b: Span): number {
  return b[1] - b[0] - (a[1] - a[0]);
}

function indexesOf([from, to]: Span): number[] {
  return Array.from({ length: to - from }, (_, i) => from + i);
}

function winsorised(values: Float64Array): Float64Array {
  const sorted = values.slice().sort();
  const untrusted = Math.ceil(UNTRUSTED * (values.length - 2));
  return values.map((value) => clamp(value, sorted[untrusted], sorted[values.length - 1 - untrusted]));
}

function withoutIncidents(spans: Span[]): Span[] {
  return spans.filter(([from, to]) => to - from >= INCIDENT * (spans[0][1] - spans[0][0]));
}

/** Cuts are found as for normal noise, to which a chance run of events is a change. A quasi-Poisson test knows better. */
function likeTheFirst(spans: Span[], values: Float64Array, floor: number): Span[] {
  const totals = spans.map(([from, to]) => {
    const part = values.subarray(from, to).map((value) => value - floor);
    return { count: to - from, level: Math.max(0, mean(part)), square: mean(part.map((value) => value * value)) };
  });
  return spans.filter((_, index) => {
    const pair = [totals[0], totals[index]];
    const total = (of: (part: (typeof totals)[0]) => number): number =>
      pair[0].count * of(pair[0]) + pair[1].count * of(pair[1]);
    const pooled = total(({ level }) => level) / total(() => 1);
    const variance = total(({ square }) => square) / total(() => 1) - pooled * pooled;
    return !((total(({ level }) => poissonDivergence(level, pooled)) * pooled) / variance > cutPenalty(values.length));
  });
}

/** By the Laplace likelihood, which outliers sway little. */
function likeliest(
  candidates: Powers[],
  residuals: Float64Array,
  scaleOf: (powers: Powers, i: number) => number,
): Powers {
  if (candidates.length === 1) return candidates[0];
  const costs = candidates.map((powers) => {
    let [size, logScale] = [0, 0];
    residuals.forEach((residual, i) => {
      const scale = scaleOf(powers, i);
      size += Math.abs(residual) / scale;
      logScale += Math.log(scale);
    });
    return residuals.length * Math.log(size) + logScale;
  });
  return candidates[costs.indexOf(Math.min(...costs))];
}

/** Rescales, in place, each stretch with a spread of its own to that of the longest. Returns the indexes to keep. */
function evenSpread(noise: Float64Array): number[] {
  const cuts = findCuts(normalScores(noise.map(Math.abs)), SHORTEST);
  const spans = withoutIncidents(spansOf(cuts, noise.length).sort(longestFirst));
  const spreads = spans.map(([from, to]) => median(to - from, (i) => Math.abs(noise[from + i])));
  const kept: number[] = [];
  spans.forEach(([from, to], span) => {
    if (span > 0 && spreads[span] === 0) return;
    for (let i = from; i < to; i++) {
      if (span > 0) noise[i] *= spreads[0] / spreads[span];
      kept.push(i);
    }
  });
  return kept.sort((a, b) => a - b);
}
