import type { Random } from '../../src/core/random';

/** A kind of series with no change in it. */
export interface Noise {
  /** Starts a series. Its values are asked for in order. */
  start(random: Random): (step: number) => number;
  /** The marginal standard deviation, seasons included. */
  sd: number;
  stepMs?: number;
  /** A value after a rise of 3 standard deviations, where adding that would give an impossible one. */
  risen?(random: Random): number;
}

export const FIVE_MINUTES = 300_000;
export const DAY = 288;

export function wave(step: number, period: number): number {
  return Math.sin((2 * Math.PI * step) / period);
}

export function autoregressive(phi: number): Noise {
  return {
    sd: 1,
    start(random) {
      let value = random.normal();
      return () => (value = phi * value + Math.sqrt(1 - phi * phi) * random.normal());
    },
  };
}

export const noises = {
  normal: { sd: 1, start: (random) => () => random.normal() },
  'AR(1) 0.5': autoregressive(0.5),
  'AR(1) 0.9': autoregressive(0.9),
  daily: {
    sd: Math.sqrt(1 + 9 / 2),
    stepMs: FIVE_MINUTES,
    start: (random) => (step) => 20 + 3 * wave(step, DAY) + random.normal(),
  },
  'daily and weekly': {
    sd: Math.sqrt(1 + 9 / 2 + 4 / 2),
    stepMs: FIVE_MINUTES,
    start: (random) => (step) => 20 + 3 * wave(step, DAY) + 2 * wave(step, 7 * DAY) + random.normal(),
  },
  'Student-t(3)': { sd: Math.sqrt(3), start: (random) => () => random.normal() / Math.sqrt(random.gamma(1.5) / 1.5) },
  lognormal: { sd: Math.sqrt(Math.E * (Math.E - 1)), start: (random) => () => Math.exp(random.normal()) },
  '2% clicks': {
    sd: 0.14,
    start: (random) => () => +(random.uniform() < 0.02),
    risen: (random) => +(random.uniform() < 0.44),
  },
} satisfies Record<string, Noise>;

/** A series of some noise, which rises by 3 standard deviations at `riseAt`. */
export function draw(noise: Noise, random: Random, length: number, riseAt = Infinity): Float64Array {
  const next = noise.start(random);
  return Float64Array.from({ length }, (_, step) => {
    const value = next(step);
    return step < riseAt ? value : (noise.risen?.(random) ?? value + 3 * noise.sd);
  });
}

/** Series that change at known steps, each of which should raise one alarm. */
export const changing: Record<string, { at: number[]; valueAt(step: number, random: Random): number }> = {
  '500 zeros, then ones': { at: [500], valueAt: (step) => +(step >= 500) },
  'a spread that grows 5 times': { at: [500], valueAt: (step, random) => random.normal() * (step < 500 ? 1 : 5) },
  'a rise, then a drop': {
    at: [300, 600],
    valueAt: (step, random) => random.normal() + (step >= 300 && step < 600 ? 3 : 0),
  },
  'a drop from a rising trend': {
    at: [500],
    valueAt: (step, random) => random.normal() + 0.05 * step - (step >= 500 ? 5 : 0),
  },
  'a step after some NaN': {
    at: [500],
    valueAt: (step, random) => (step >= 480 && step < 500 ? NaN : random.normal() + (step >= 500 ? 3 : 0)),
  },
};
