import { summarise, type Memory } from './memory';

/** The standard deviation of the share by which a change is expected to grow or shrink the seasons. */
const LIKELY_GROWTH = 0.3;
const SURE = 3;

/**
 * A change often scales the seasons along with the level, and the misfit would then raise an alarm every cycle.
 * This fits their new size to the stretch by ridge regression, and corrects its inputs.
 */
export function resizeSeasons(memory: Memory, spread: number): void {
  const { inputs, swings, weights, count } = memory;
  const meanInput = summarise(memory, inputs, 0, count).mean;
  const meanSwing = summarise(memory, swings, 0, count).mean;
  const ridge = (spread / LIKELY_GROWTH) ** 2;
  let squares = ridge;
  let products = -ridge * memory.growth;
  for (let i = 0; i < count; i++) {
    squares += weights[i] * (swings[i] - meanSwing) ** 2;
    products += weights[i] * (swings[i] - meanSwing) * (inputs[i] - meanInput);
  }
  const fitted = memory.growth + products / squares;
  // A size fitted to part of a cycle is noisy, so the old one stands until it is clearly wrong.
  const growth = (fitted * fitted * squares > (SURE * spread) ** 2 ? fitted : 0) - memory.growth;
  memory.growth += growth;
  for (let i = 0; i < count; i++) inputs[i] -= growth * swings[i];
}
