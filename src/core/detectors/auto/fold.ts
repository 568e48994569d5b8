import type { History } from '../detector';

const MOST_BINS = 2048;
const MOST_GROUPS = 12;
/** A group with this share of a phase's weight has no other to be checked against. */
const DOMINANT = 0.75;

/** A series averaged by phase, with what each group of its cycles adds to the error of that average. */
export interface Fold {
  means: Float64Array;
  /** Per group and phase, its share of the weight times its departure from the mean. */
  errors: Float64Array[];
}

/** Folds a series at a period. Undefined unless it holds about two whole cycles. */
export function fold({ values, weights, firstStep }: History, period: number): Fold | undefined {
  const cycles = Math.floor(values.length / period + 0.1);
  const trend = cycleMeans(values, period, cycles);
  if (!trend) return undefined;
  const bins = Math.min(MOST_BINS, Number.isInteger(period) ? period : Math.ceil(8 * period));
  const groups = Math.min(cycles, MOST_GROUPS);
  const sums = new Float64Array(groups * bins);
  const totals = new Float64Array(groups * bins);
  const frequency = 1 / period;
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    // A trend would fold into a sawtooth, so the line through the nearest two cycles' means comes off first.
    const position = (i + 0.5) * frequency;
    const left = Math.min(cycles - 2, Math.max(0, position - 0.5) | 0);
    const level = trend[left] + (position - 0.5 - left) * (trend[left + 1] - trend[left]);
    const phase = (firstStep + i) * frequency;
    const bin = (((phase - Math.floor(phase)) * bins + 0.5) | 0) % bins;
    const at = (((Math.min(cycles - 1, position | 0) * groups) / cycles) | 0) * bins + bin;
    const weight = weights ? weights[i] : 1;
    sums[at] += weight * (values[i] - level);
    totals[at] += weight;
  }

  const means = new Float64Array(bins);
  const errors = Array.from({ length: groups }, () => new Float64Array(bins));
  const seen = new Uint8Array(bins);
  let unchecked = 0;
  for (let bin = 0; bin < bins; bin++) {
    let sum = 0;
    let total = 0;
    for (let at = bin; at < sums.length; at += bins) {
      sum += sums[at];
      total += totals[at];
    }
    if (total === 0) continue;
    seen[bin] = 1;
    means[bin] = sum / total;
    for (let group = 0, at = bin; group < groups; group++, at += bins) {
      errors[group][bin] = (sums[at] - totals[at] * means[bin]) / total;
      if (totals[at] > DOMINANT * total) unchecked++;
    }
  }
  // An arm that is served in a few bursts has one burst behind each phase, and its noise would pass for a season.
  if (weights && Number.isInteger(period) && unchecked > bins / 3) return undefined;
  for (const row of [means, ...errors]) fillFromNearest(row, seen);
  return {
    means,
    errors: errors.filter((_, group) => totals.subarray(group * bins, (group + 1) * bins).some(Boolean)),
  };
}

/** A cycle with much less data than the fullest would show its season, not its level, so it borrows a neighbour's. */
function cycleMeans(values: Float64Array, period: number, cycles: number): Float64Array | undefined {
  const means = new Float64Array(cycles);
  const counts = new Float64Array(cycles);
  let most = 1;
  for (let cycle = 0, i = 0; cycle < cycles; cycle++) {
    let sum = 0;
    let count = 0;
    for (const end = Math.min(values.length, (cycle + 1) * period - 0.5); i < end; i++) {
      if (Number.isNaN(values[i])) continue;
      sum += values[i];
      count++;
    }
    means[cycle] = sum / count;
    counts[cycle] = count;
    most = Math.max(most, count);
  }
  const seen = new Uint8Array(counts.map((count) => +(count >= 0.6 * most)));
  if (seen.indexOf(1) === seen.lastIndexOf(1)) return undefined;
  fillFromNearest(means, seen);
  return means;
}

function fillFromNearest(values: Float64Array, seen: Uint8Array): void {
  for (let from = seen.indexOf(0); from >= 0;) {
    const next = seen.indexOf(1, from);
    const to = next < 0 ? seen.length : next;
    const middle = from === 0 ? 0 : next < 0 ? to : (from + to) >> 1;
    values.fill(values[from - 1], from, middle).fill(values[to], middle, to);
    from = seen.indexOf(0, to);
  }
}
