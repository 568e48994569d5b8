import type { Direction } from '../detector';

/**
 * The threshold for one false alarm in `budget` observations. Once a series is studied its evidence has nearly the same
 * law whatever the data: a log likelihood ratio's tail e^−h, times a slowly growing number of chances to cross.
 * That number is fitted to simulated normal, Poisson and Bernoulli noise, erring by about a quarter on the quiet side.
 */
export function thresholdFor(budget: number, direction: Direction): number {
  const nats = Math.max(4.5, Math.log(direction === 'both' ? budget : budget / 2));
  return nats + 0.7 * Math.log(nats - 3.5) - 0.2;
}
