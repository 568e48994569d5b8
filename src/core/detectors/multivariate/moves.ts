// Log likelihood ratios, per observation, of the ways in which normal metrics can leave their baseline.

/** Keeps the ratio finite for duplicate columns. */
const STRONGEST = 0.9999;

/** `ratio` is the variance now over that of the baseline. */
export function spreadEvidence(ratio: number): number {
  return (ratio - 1 - Math.log(ratio)) / 2;
}

export function correlationEvidence(correlation: number, baseline: number): number {
  const now = Math.max(-STRONGEST, Math.min(STRONGEST, correlation));
  const before = Math.max(-STRONGEST, Math.min(STRONGEST, baseline));
  const unexplained = 1 - before * before;
  return (1 - now * before) / unexplained - 1 - Math.log((1 - now * now) / unexplained) / 2;
}
