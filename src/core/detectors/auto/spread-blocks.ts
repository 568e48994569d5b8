/** Scores are judged for spread in blocks, whose variance has a cube root that is close to normal. */
export const BLOCK = 4;
// Wilson and Hilferty (1931).
const VARIANCE = 2 / (9 * (BLOCK - 1));
const SCALE = 1 / Math.sqrt(VARIANCE);

/**
 * The variance of a block of scores, as a standard normal. Tied values score with a variance under 1;
 * adding the `shortfall` back keeps a run of them from passing for calm.
 */
export function spreadScore(sum: number, squares: number, shortfall: number): number {
  return (Math.cbrt((squares - (sum * sum) / BLOCK) / (BLOCK - 1) + shortfall) - 1 + VARIANCE) * SCALE;
}

export function shortfallOf(scores: Float64Array): number {
  let squares = 0;
  for (let i = 0; i < scores.length; i++) squares += scores[i] * scores[i];
  // Untied scores fall short too, by about this, as ranks stop short of the tails.
  const untied = 1 - 0.01 - Math.log(scores.length + 1) / scores.length;
  return Math.max(0, untied - squares / scores.length);
}
