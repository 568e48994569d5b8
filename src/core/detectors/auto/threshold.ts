import type { Direction } from '../detector';

export function thresholdFor(budget: number, direction: Direction): number {
  return Math.log(budget * (direction === 'both' ? 2 : 1)) + 1.5;
}
