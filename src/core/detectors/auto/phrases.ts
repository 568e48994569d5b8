import { DAY_MS, describeDuration } from '../../duration';
import type { Season } from './season-curve';

export function describeSeasons(seasons: readonly Season[], stepMs?: number): string[] {
  // An uneven cycle is fitted in parts, at about its own period and at fractions of it. A day is no mere part of a week.
  const periods = seasons.map(({ period }) => period);
  const isPartOf = (period: number, other: number): boolean => {
    const ratio = other / period;
    return (
      Math.abs(ratio / Math.round(ratio) - 1) < 0.02 &&
      Math.round(ratio) !== 7 &&
      (ratio > 1.5 || periods.indexOf(other) < periods.indexOf(period))
    );
  };
  return [...new Set(periods)]
    .filter((period) => !periods.some((other) => isPartOf(period, other)))
    .map((period) => {
      if (!stepMs) return `a cycle of ${Number(period.toFixed(1))} steps`;
      const days = (period * stepMs) / DAY_MS;
      if (Math.abs(days - 1) < 1e-3) return 'a daily cycle';
      return Math.abs(days - 7) < 1e-2 ? 'a weekly cycle' : `a cycle of ${describeDuration(period * stepMs)}`;
    });
}

export function describeWander(wander: readonly number[]): string[] {
  return wander[wander.length - 1] > 2 ? ['a level that wanders, so slow changes must be larger to count'] : [];
}
