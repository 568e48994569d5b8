import { bernoulliDivergence, poissonDivergence } from '../math/divergence';
import type { Direction } from './detector';

export type Family = 'normal' | 'bernoulli' | 'poisson';

// A corner is the running totals just before a possible change, and the last step that they include.
const WEIGHT = 0;
const SUM = 1;
const COUNT = 2;
const STEP = 3;
const CORNER = 4;
/** Noise leaves about ln n corners. Only a smooth curve fills the hull, and then thinning it loses next to nothing. */
const CAPACITY = 96 * CORNER;

/** Adjusts a change's log likelihood ratio by its age. Entry i serves 2^i to 2^(i+1) − 1 observations. */
export interface AgeWeights {
  gain: Float64Array;
  /** Added after the gain; indexed by the shorter side of the change. */
  bonus: Float64Array;
}

export const OCTAVES = 32;
const PLAIN: AgeWeights = { gain: new Float64Array(OCTAVES).fill(1), bonus: new Float64Array(OCTAVES) };

/** The likeliest change: the means on either side, and how many observations came after it. */
export interface Split {
  direction: 'up' | 'down';
  changeStep: number;
  age: number;
  before: number;
  after: number;
}

class Hull {
  readonly corners = new Float64Array(CAPACITY);
  /** Where the newest corner starts. The first, at 0, is the origin. */
  last = 0;
}

export class FocusState {
  /** Sums are of value − `origin`, the first value, so that a large offset costs no precision. */
  origin = 0;
  weight = 0;
  sum = 0;
  count = 0;
  readonly rises = new Hull();
  readonly drops = new Hull();
  best = 0;
  bestAt = 0;
  bestIsRise = false;
}

/**
 * The likeliest single change in the mean of a sequence, with both means unknown: FOCuS (Romano et al. 2023).
 * The likelihood ratio is convex in the running totals (weight, sum) at the change, for every one-parameter
 * exponential family, so its maximum lies on their convex hull: the lower side for a rise, the upper for a drop.
 */
export class Focus {
  private readonly watchesRises: boolean;
  private readonly watchesDrops: boolean;

  constructor(
    readonly state: FocusState,
    direction: Direction,
    private readonly ages: AgeWeights = PLAIN,
  ) {
    this.watchesRises = direction !== 'down';
    this.watchesDrops = direction !== 'up';
  }

  clear(): void {
    const { state } = this;
    state.weight = state.sum = state.count = state.best = state.bestAt = state.rises.last = state.drops.last = 0;
  }

  add(value: number, weight: number, step: number): void {
    const { state } = this;
    if (state.count === 0) state.origin = value;
    state.weight += weight;
    state.sum += weight * (value - state.origin);
    state.count += 1;
    if (this.watchesRises) this.extend(state.rises, 1, step);
    if (this.watchesDrops) this.extend(state.drops, -1, step);
  }

  /** The largest log likelihood ratio, divided by `dispersion`: for the normal family, the variance at weight 1. */
  maximise(family: Family, dispersion: number, rises = this.watchesRises, drops = this.watchesDrops): number {
    const { state } = this;
    state.best = state.bestAt = 0;
    if (family === 'normal' && this.ages === PLAIN) {
      if (rises) this.searchNormal(state.rises, 0.5 / dispersion);
      if (drops) this.searchNormal(state.drops, 0.5 / dispersion);
    } else {
      if (rises) this.search(state.rises, family, 1 / dispersion);
      if (drops) this.search(state.drops, family, 1 / dispersion);
    }
    return state.best;
  }

  /** How many observations came after the change that the last `maximise` found. */
  age(): number {
    const { count, rises, drops, bestAt, bestIsRise } = this.state;
    return count - (bestIsRise ? rises : drops).corners[bestAt + COUNT];
  }

  /** The gain that its evidence was given. */
  gain(): number {
    return this.ages.gain[octave(this.age())];
  }

  /** The change that the last `maximise` found. */
  split(): Split {
    const { origin, weight, sum, rises, drops, bestAt, bestIsRise } = this.state;
    const { corners } = bestIsRise ? rises : drops;
    const after = origin + ((sum - corners[bestAt + SUM]) / (weight - corners[bestAt + WEIGHT]) || 0);
    return {
      direction: bestIsRise ? 'up' : 'down',
      changeStep: corners[bestAt + STEP] + 1,
      age: this.age(),
      before: bestAt === 0 ? after : origin + corners[bestAt + SUM] / corners[bestAt + WEIGHT],
      after,
    };
  }

  private extend(hull: Hull, side: number, step: number): void {
    const { weight, sum, count } = this.state;
    const { corners } = hull;
    let at = hull.last;
    for (; at > 0; at -= CORNER) {
      const turn =
        (sum - corners[at + SUM]) * (corners[at + WEIGHT] - corners[at - CORNER + WEIGHT]) -
        (corners[at + SUM] - corners[at - CORNER + SUM]) * (weight - corners[at + WEIGHT]);
      if (side * turn > 0) break;
    }
    at += CORNER;
    if (at === CAPACITY) at = thin(corners);
    corners[at + WEIGHT] = weight;
    corners[at + SUM] = sum;
    corners[at + COUNT] = count;
    corners[at + STEP] = step;
    hull.last = at;
  }

  /** The commonest search, apart because it needs neither a division nor a logarithm for most corners. */
  private searchNormal(hull: Hull, factor: number): void {
    const { state } = this;
    const { weight } = state;
    const { corners, last } = hull;
    const mean = state.sum / weight;
    let best = state.best / (factor * weight);
    let bestAt = 0;
    for (let at = CORNER; at < last; at += CORNER) {
      const early = corners[at + WEIGHT];
      const excess = corners[at + SUM] - early * mean;
      const balance = early * (weight - early);
      if (excess * excess > best * balance && balance > 0) {
        best = (excess * excess) / balance;
        bestAt = at;
      }
    }
    if (bestAt > 0) this.keep(hull, bestAt, best * factor * weight);
  }

  private search(hull: Hull, family: Family, factor: number): void {
    const { state } = this;
    const { origin, weight, sum, count } = state;
    const { gain, bonus } = this.ages;
    const { corners, last } = hull;
    const isNormal = family === 'normal';
    const bounded = family === 'bernoulli';
    const mean = origin + sum / weight;
    for (let at = CORNER; at < last; at += CORNER) {
      const early = corners[at + WEIGHT];
      const late = weight - early;
      const before = origin + corners[at + SUM] / early;
      const after = origin + (sum - corners[at + SUM]) / late;
      const age = octave(count - corners[at + COUNT]);
      const scale = factor * gain[age];
      const extra = bonus[Math.min(age, octave(corners[at + COUNT]))];
      // The normal ratio at the least variance between the two means is an upper bound, which spares most logarithms.
      const squares = early * late * (after - before) * (after - before);
      let least = 1;
      if (!isNormal) least = bounded ? Math.min(before * (1 - before), after * (1 - after)) : Math.min(before, after);
      if (scale * squares < 2 * weight * least * (state.best - extra)) continue;
      let ratio = squares / (2 * weight);
      if (bounded) ratio = early * bernoulliDivergence(before, mean) + late * bernoulliDivergence(after, mean);
      else if (!isNormal) ratio = early * poissonDivergence(before, mean) + late * poissonDivergence(after, mean);
      const evidence = ratio * scale + extra;
      if (evidence > state.best && evidence < Infinity) this.keep(hull, at, evidence);
    }
  }

  private keep(hull: Hull, at: number, evidence: number): void {
    const { state } = this;
    state.best = evidence;
    state.bestAt = at;
    state.bestIsRise = hull === state.rises;
  }
}

function octave(count: number): number {
  return 31 - Math.clz32(count | 1);
}

/** Drops every other corner of a full hull, and returns where the next one goes. */
function thin(corners: Float64Array): number {
  for (let at = CORNER; at < CAPACITY / 2; at += CORNER) corners.copyWithin(at, 2 * at, 2 * at + CORNER);
  return CAPACITY / 2;
}
