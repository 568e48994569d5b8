// Log likelihood ratios, per observation, of the ways in which normal metrics can leave their baseline.

/** Keeps the ratio finite for duplicate columns. */
const STRONGEST = 0.9999;

/** `ratio` is the variance now over that of the baseline. */
export function spreadEvidence(ratio: number): number {
  return (ratio - 1 - Math.log(ratio)) / 2;
}

/**
 * The smaller of the two divergences. A new spread in one metric of a tight pair loosens their correlation too,
 * and the larger one would blame the correlation.
 */
export function correlationEvidence(correlation: number, baseline: number): number {
  const now = Math.max(-STRONGEST, Math.min(STRONGEST, correlation));
  const before = Math.max(-STRONGEST, Math.min(STRONGEST, baseline));
  const looser = 1 - Math.min(now * now, before * before);
  const tighter = 1 - Math.max(now * now, before * before);
  return (1 - now * before) / looser - 1 - Math.log(tighter / looser) / 2;
}
