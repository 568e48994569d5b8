/** How one arm's rewards read as clicks, and the Beta prior of a rate that has just changed. */
export interface Lens {
  /** The lowest reward, from which sums are measured. */
  low: number;
  /** The clicks, and the trials, that a unit of reward and an impression are worth. */
  perReward: number;
  perImpression: number;
  hits: number;
  trials: number;
}

/** A rate tends to change to one near it: the former rate counts for this share of the prior's weight. */
export const KINSHIP = 0.3;

/** One account of an arm: that it last changed at some time, and has given these rewards since. */
export interface Regime {
  weight: number;
  count: number;
  /** Of rewards above the lowest. */
  sum: number;
  /** When it began, in impressions of the segment. */
  since: number;
  /** The expected number of changes up to it that no other arm foretold. */
  changes: number;
  /** The step at which it began, and the arm's totals until then. Merging leaves these exact. */
  step: number;
  countBefore: number;
  sumBefore: number;
  noiseBefore: number;
}

export function newRegime(): Regime {
  return { weight: 1, count: 0, sum: 0, since: 0, changes: 0, step: 0, countBefore: 0, sumBefore: 0, noiseBefore: 0 };
}

export function hitsOf({ sum }: Regime, lens: Lens): number {
  return lens.hits + sum * lens.perReward;
}

export function trialsOf({ count }: Regime, lens: Lens): number {
  return lens.trials + count * lens.perImpression;
}

/** The beta-binomial probability of new hits and trials, by Stirling's formula, less terms common to all regimes. */
export function logPredictive(hits: number, trials: number, newHits: number, newTrials: number): number {
  const before = hits / trials;
  const after = (hits + newHits) / (trials + newTrials);
  return (
    (hits - 0.5) * Math.log(after / before) +
    (trials - hits - 0.5) * Math.log((1 - after) / (1 - before)) +
    newHits * Math.log(after) +
    (newTrials - newHits) * Math.log(1 - after) -
    0.5 * Math.log(1 + newTrials / trials)
  );
}

/** Makes `older` the one regime with the mean and variance of both. */
export function absorb(older: Regime, newer: Regime, lens: Lens): void {
  const share = newer.weight / (older.weight + newer.weight);
  const olderTrials = trialsOf(older, lens);
  const newerTrials = trialsOf(newer, lens);
  const olderRate = hitsOf(older, lens) / olderTrials;
  const newerRate = hitsOf(newer, lens) / newerTrials;
  const rate = olderRate + share * (newerRate - olderRate);
  const variance =
    ((1 - share) * olderRate * (1 - olderRate)) / (olderTrials + 1) +
    (share * newerRate * (1 - newerRate)) / (newerTrials + 1) +
    share * (1 - share) * (newerRate - olderRate) ** 2;
  const trials = Math.max((rate * (1 - rate)) / variance - 1, lens.hits / rate, (lens.trials - lens.hits) / (1 - rate));
  older.count = (trials - lens.trials) / lens.perImpression;
  older.sum = (rate * trials - lens.hits) / lens.perReward;
  older.weight += newer.weight;
  older.since += share * (newer.since - older.since);
  older.changes += share * (newer.changes - older.changes);
  if (share > 0.5) {
    older.step = newer.step;
    older.countBefore = newer.countBefore;
    older.sumBefore = newer.sumBefore;
    older.noiseBefore = newer.noiseBefore;
  }
}
