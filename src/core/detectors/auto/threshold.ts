import type { Direction } from '../detector';
import type { Profile } from './profile';

/** In nats, which halves the rate: a model of measurements is fitted to the data, and real ones stray from it. */
const MODEL_ERROR = 0.7;

/**
 * The threshold for one false alarm in `budget` observations. Once a series is studied its evidence has nearly the same
 * law whatever the data: a log likelihood ratio's tail e^−h, times a slowly growing number of chances to cross.
 * That number is fitted to simulated normal, Poisson and Bernoulli noise, erring by about a quarter on the quiet side.
 */
export function thresholdFor(budget: number, direction: Direction, profile?: Profile): number {
  const nats = Math.max(4.5, Math.log(direction === 'both' ? budget : budget / 2));
  return nats + 0.7 * Math.log(nats - 3.5) - 0.2 + (profile?.kind === 'counts' ? 0 : MODEL_ERROR);
}
