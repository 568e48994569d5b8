import { steps } from '../component';
import { warning, type Problem } from '../problem';
import type { Moments } from './moments';

// A baseline that is learnt badly gives its false alarms early, which breaks a budget over short runs.
const USUAL = 500;
const LONGEST = 1500;
const ENOUGH_CARRIERS = 50;
/** Scores on a finer scale than this would overflow when squared. */
const SMALLEST = 1e-100;

/** The parameter of every detector that learns its baseline and then freezes it. */
export const warmup = steps(0)
  .optional()
  .describe(
    `Observations from which the baseline is learnt. By default ${USUAL}, ` +
      `and up to ${LONGEST} while sparse data has shown fewer than ${ENOUGH_CARRIERS} events.`,
  );

export function isWarm(moments: Moments, stated: number | undefined): boolean {
  const { count } = moments.state;
  if (stated !== undefined) return count >= Math.max(2, stated);
  return count >= LONGEST || (count >= USUAL && (moments.room() === 1 || moments.carriers() >= ENOUGH_CARRIERS));
}

/**
 * The standard deviation to use once a series that was constant through `count` values moves by `departure`: what it
 * would have been with that value among them. It is 0 while the departure is only the rounding of `level`.
 */
export function sdFromDeparture(departure: number, level: number, count: number): number {
  const size = Math.abs(departure);
  return size > Math.max(SMALLEST, 8 * Number.EPSILON * Math.abs(level)) ? size / Math.sqrt(count) : 0;
}

export function unusedWarmup(params: { warmup?: number; baseline?: object }): Problem[] {
  if (params.warmup === undefined || params.baseline === undefined) return [];
  const message = 'A stated "baseline" needs no warm-up, so "warmup" has no effect. Remove one of them.';
  return [warning('unused-warmup', ['warmup'], message, { onKey: true, fix: { kind: 'remove' } })];
}

/** The fewest observations that any detector with these parsed parameters takes before it can alarm. */
export function warmupOf(params: Record<string, unknown>): number {
  if (params.baseline !== undefined) return 0;
  return typeof params.warmup === 'number' ? params.warmup : USUAL;
}
