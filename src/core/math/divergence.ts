// Kullback–Leibler divergences KL(first ‖ second), in nats per observation.

function term(p: number, q: number): number {
  return p > 0 ? p * Math.log(p / q) : 0;
}

export function bernoulliDivergence(p: number, q: number): number {
  return term(p, q) + term(1 - p, 1 - q);
}

export function poissonDivergence(rate: number, other: number): number {
  return term(rate, other) - rate + other;
}

export function normalDivergence(mean: number, sd: number, otherMean: number, otherSd: number): number {
  return Math.log(otherSd / sd) + (sd ** 2 + (mean - otherMean) ** 2) / (2 * otherSd ** 2) - 0.5;
}
