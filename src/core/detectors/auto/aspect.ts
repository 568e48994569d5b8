import { KEPT, summarise, type Memory } from './memory';
import { BLOCK } from './spread-blocks';

/** In nats: what a change of level pays for moving the spread as well. */
const BOTH_PENALTY = 4;

/**
 * A wider spread throws up runs of one sign, and a jump widens the block that holds it, so either test may be first
 * to notice either change. This weighs the two accounts on the unclipped errors, given the observation at which each
 * begins. It returns where the new spread begins, or undefined if a change of level is the better account.
 */
export function startOfNewSpread(memory: Memory, levelStart: number, spreadStart: number): number | undefined {
  const { inputs, count, centre } = memory;
  const oldest = count - KEPT + 32;
  const from = Math.max(oldest, Math.min(levelStart, spreadStart - BLOCK), 2);
  const usual = summarise(memory, inputs, 0, from).sd;
  const rest = summarise(memory, inputs, Math.max(from, levelStart), count);
  // The floor keeps constant stretches comparable.
  const least = 1e-6 * summarise(memory, inputs, 0, count).sd;

  /** Minus the log likelihood of observations under Student's t, which outliers do not sway. */
  const cost = (first: number, end: number, mean: number, spread: number): number => {
    const sd = Math.max(spread, least);
    let sum = 0;
    for (let n = first; n < end; n++) sum += Math.log(sd) + 4.5 * Math.log1p(((inputs[n % KEPT] - mean) / sd) ** 2 / 8);
    return sum;
  };

  const shiftAt = Math.max(from, levelStart);
  let lowest =
    cost(from, shiftAt, centre, usual) +
    Math.min(cost(shiftAt, count, rest.mean, usual), cost(shiftAt, count, rest.mean, rest.sd) + BOTH_PENALTY);
  let best: number | undefined;
  const latest = Math.min(count - 2, Math.max(from, spreadStart) + BLOCK);
  for (let start = Math.max(from, spreadStart - BLOCK); start <= latest; start++) {
    const { mean, sd } = summarise(memory, inputs, start, count);
    const candidate = cost(from, start, centre, usual) + cost(start, count, centre, Math.hypot(sd, mean - centre));
    if (candidate < lowest) [lowest, best] = [candidate, start];
  }
  return best !== undefined && spreadStart < oldest ? spreadStart : best;
}
