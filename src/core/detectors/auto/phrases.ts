import { DAY_MS, describeDuration } from '../../duration';
import type { Season } from './season-curve';

export function describeSeasons(seasons: readonly Season[], stepMs?: number): string[] {
  return seasons.map(({ period }) => {
    if (!stepMs) return `a cycle of ${Number(period.toFixed(1))} steps`;
    const days = (period * stepMs) / DAY_MS;
    if (Math.abs(days - 1) < 1e-3) return 'a daily cycle';
    return Math.abs(days - 7) < 1e-2 ? 'a weekly cycle' : `a cycle of ${describeDuration(period * stepMs)}`;
  });
}

export function describeWander(wander: readonly number[]): string[] {
  return wander[wander.length - 1] > 2 ? ['a level that wanders, so slow changes must be larger to count'] : [];
}
