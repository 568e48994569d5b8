/** Exponential delays, seen in whole steps, for things that happen evenly through a step. */
export interface Lateness {
  /** The share that arrives within its own step. */
  prompt: number;
  /** The share of the rest that arrives in each later step. */
  release: number;
}

export function lateness(meanSteps: number): Lateness {
  const release = -Math.expm1(-1 / meanSteps);
  return { prompt: 1 - meanSteps * release, release };
}
