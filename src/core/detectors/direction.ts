import type { Direction } from './detector';

/** max(0, x), exactly, without the branch that noise makes unpredictable. */
export function positivePart(x: number): number {
  return (x + Math.abs(x)) / 2;
}

/** 1 for up, −1 for down and 0 for both. */
export function signOf(direction: Direction): number {
  return { up: 1, down: -1, both: 0 }[direction];
}

/** How far `change` goes in the direction with this sign; 0 when it goes the other way. */
export function towards(sign: number, change: number): number {
  return sign === 0 ? Math.abs(change) : positivePart(sign * change);
}
