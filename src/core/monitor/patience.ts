/**
 * Patience is a leaky count of steps over the threshold: +1 over, −1 under. This keeps, for each count, the highest
 * threshold at which it has been reached. The result is evidence that needs no threshold, so it can be calibrated.
 */
export function patientEvidence(levels: Float64Array, evidence: number): number {
  const last = levels.length - 1;
  let below = Infinity;
  for (let count = 0; count <= last; count++) {
    const was = levels[count];
    const climbed = evidence < below ? evidence : below;
    const fell = count < last ? levels[count + 1] : 0;
    levels[count] = climbed > fell ? climbed : fell;
    below = was;
  }
  return levels[last];
}
