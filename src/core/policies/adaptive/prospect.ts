import { betaDeviations, betaQuantile } from '../posterior';
import { hitsOf, KINSHIP, trialsOf, type Lens } from './regime';
import type { Regimes } from './regimes';

/** What trying an arm now is weighed against. The object is reused. */
export interface Situation {
  /** The rate to beat. */
  bar: number;
  /** The segment's impressions so far, and those since the arm's posterior last allowed for a change. */
  now: number;
  unseen: number;
  /** The probability that the arm changed in those, and the expected impressions from one change to the next. */
  chance: number;
  lifetime: number;
  /** The impressions that one choice commits, and those of the arm that await their rewards. */
  chunk: number;
  pending: number;
}

// Knowledge of a regime is taken to last for these shares of its age, and of an arm's expected lifetime.
const AGE_SHARE = 0.3;
const LIFETIME_SHARE = 0.45;
/** The evidence, in nats, past which one try counts for little more. */
const ENOUGH = 1 / 7;
/** Beyond this many deviations a regime has no chance worth the arithmetic. */
const HOPELESS = 5;
const LEAST_COST = 1e-12;

/**
 * What trying an arm may gain, over what it costs: above 1, it is worth a try. Each regime adds its chance of beating
 * the bar, times the margin, times the evidence that a try brings, times how long the knowledge would last.
 * With one regime, that explores until P(better) is about count/horizon, the boundary of Lai (1987).
 */
export function prospect(regimes: Regimes, lens: Lens, situation: Situation): number {
  const { bar, now, unseen, chance, lifetime } = situation;
  const hits = lens.hits + KINSHIP * lens.trials * regimes.mean;
  const trials = lens.trials * (1 + KINSHIP);
  const mean = regimes.mean + chance * (hits / trials - regimes.mean);
  const fresh = chance * ((AGE_SHARE * unseen) / 2 + LIFETIME_SHARE * chance * lifetime);
  let total = fresh * gain(hits, trials, mean, lens, situation);
  for (let at = 0; at < regimes.size; at++) {
    const regime = regimes.list[at];
    const weight = regime.weight * (1 - chance);
    const horizon = AGE_SHARE * (now - regime.since) + LIFETIME_SHARE * weight * lifetime;
    total += weight * horizon * gain(hitsOf(regime, lens), trialsOf(regime, lens), mean, lens, situation);
  }
  return total / Math.max(LEAST_COST, bar - mean);
}

function gain(hits: number, trials: number, mean: number, lens: Lens, { bar, chunk, pending }: Situation): number {
  const z = betaDeviations(hits, trials - hits, bar);
  if (z > HOPELESS) return 0;
  // The normal hazard at |z|, to about 1% (Börjesson and Sundberg 1979), gives both the tail and its mean.
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  const tail = density / (0.661 * Math.abs(z) + 0.339 * Math.sqrt(z * z + 5.51));
  const better = z > 0 ? tail : 1 - tail;
  const rate = betaQuantile(hits, trials - hits, density / better);
  const between = (rate + mean) / 2;
  const evidence = (lens.perImpression * (rate - mean) ** 2) / (2 * between * (1 - between));
  // Evidence past what settles the matter is wasted, and rewards on their way may settle it first.
  const useful = evidence / (1 + (evidence * chunk) / ENOUGH) / (1 + evidence * pending) ** 2;
  return better * Math.max(0, rate - bar) * useful;
}
