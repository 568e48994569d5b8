import { Random } from '../../src/core/random';

export const STEP_MS = 300_000;
export const START = Date.UTC(2024, 1, 1);
export const CHANGE_ROW = 3080;

/** Two weeks of a server's load, every five minutes, which steps from 6 to 14. */
export function cpuLog(): [time: number, value: number][] {
  const random = new Random('cpu-log');
  return Array.from({ length: 4032 }, (_, row) => [
    START + row * STEP_MS,
    Number(((row < CHANGE_ROW ? 6 : 14) + 0.2 * random.normal()).toFixed(4)),
  ]);
}
