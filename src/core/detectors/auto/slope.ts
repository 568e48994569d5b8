/** The regression of standard scores on their order. */
export class Slope {
  /** The way that the last alarm's change went: 1, −1, or 0 before any. */
  sign = 0;
  count = 0;
  sum = 0;
  moment = 0;
}

export function clearSlope(slope: Slope): void {
  slope.count = slope.sum = slope.moment = 0;
}

export function addToSlope(slope: Slope, score: number): void {
  slope.sum += score;
  slope.moment += slope.count++ * score;
}

/** The log likelihood ratio of a steady slope that goes the way of `sign`, against none. */
export function slopeEvidence({ sign, count, sum, moment }: Slope): number {
  const rise = moment - (sum * (count - 1)) / 2;
  return sign * rise > 0 ? (6 * rise * rise) / (count * (count * count - 1)) : 0;
}
