import { absorb, hitsOf, KINSHIP, logPredictive, newRegime, trialsOf, type Lens, type Regime } from './regime';

/** The regimes that an arm keeps. With 5, regret is a few percent higher; with 12, no lower. */
const CAPACITY = 8;
/** The most evidence of a change, in nats, that one reward other than a click may bring. An outlier is no change. */
const MOST_EVIDENCE = 3;

/** A posterior over the time of an arm's last change (Adams and MacKay 2007), oldest first, in bounded space. */
export interface Regimes {
  size: number;
  list: Regime[];
  /** Of the arm's rate, over all regimes. */
  mean: number;
  variance: number;
}

export function oneRegime(): Regimes {
  return { size: 1, list: Array.from({ length: CAPACITY }, newRegime), mean: 0.5, variance: 0 };
}

export function expectedChanges({ size, list }: Regimes): number {
  let changes = 0;
  for (let at = 0; at < size; at++) changes += list[at].weight * list[at].changes;
  return changes;
}

/** Gives the probability `chance` to a new regime that knows only the arm's former rate, and returns it. */
export function branch(regimes: Regimes, chance: number, lens: Lens): Regime {
  if (regimes.size === CAPACITY) mergeClosest(regimes, lens);
  const { size, list } = regimes;
  const born = list[size];
  born.changes = expectedChanges(regimes);
  for (let at = 0; at < size; at++) list[at].weight *= 1 - chance;
  born.weight = chance;
  born.count = (KINSHIP * lens.trials) / lens.perImpression;
  born.sum = (KINSHIP * lens.trials * regimes.mean) / lens.perReward;
  regimes.size++;
  return born;
}

export function observeClick(regimes: Regimes, click: number, lens: Lens): void {
  const { size, list } = regimes;
  for (let at = 0; at < size; at++) {
    const regime = list[at];
    const rate = (lens.hits + regime.sum) / (lens.trials + regime.count);
    regime.weight *= click * rate + (1 - click) * (1 - rate);
    regime.count += 1;
    regime.sum += click;
  }
}

const logLikelihoods = new Float64Array(CAPACITY);

export function observeRewards(regimes: Regimes, count: number, sum: number, lens: Lens): void {
  const { size, list } = regimes;
  const trials = count * lens.perImpression;
  const hits = sum * lens.perReward;
  let top = -Infinity;
  for (let at = 0; at < size; at++) {
    const regime = list[at];
    logLikelihoods[at] = logPredictive(hitsOf(regime, lens), trialsOf(regime, lens), hits, trials);
    top = Math.max(top, logLikelihoods[at]);
    regime.count += count;
    regime.sum += sum;
  }
  top = Math.min(top, logLikelihoods[likeliest(regimes)] + MOST_EVIDENCE * count);
  for (let at = 0; at < size; at++) list[at].weight *= Math.exp(Math.min(0, logLikelihoods[at] - top));
}

/** Keeps every regime able to recover, and the weights' total above zero. */
const LEAST_WEIGHT = 1e-200;

/** Scales the weights to total 1, and finds the mean and variance. */
export function summarise(regimes: Regimes, lens: Lens): void {
  const { size, list } = regimes;
  let total = 0;
  for (let at = 0; at < size; at++) total += list[at].weight += LEAST_WEIGHT;
  const scale = 1 / total;
  let mean = 0;
  let square = 0;
  for (let at = 0; at < size; at++) {
    const regime = list[at];
    const hits = hitsOf(regime, lens);
    const trials = trialsOf(regime, lens);
    const term = ((regime.weight *= scale) * hits) / (trials * (trials + 1));
    mean += term * (trials + 1);
    square += term * (hits + 1);
  }
  regimes.mean = mean;
  regimes.variance = Math.max(0, square - mean * mean);
}

export function likeliest({ size, list }: Regimes): number {
  let top = 0;
  for (let at = 1; at < size; at++) if (list[at].weight > list[top].weight) top = at;
  return top;
}

/** Merges the neighbours that lose least by it: their symmetric divergence, times their joint weight. */
function mergeClosest(regimes: Regimes, lens: Lens): void {
  const { size, list } = regimes;
  let closest = 1;
  let least = Infinity;
  for (let at = 0, olderRate = 0, olderVariance = 0; at < size; at++) {
    const trials = trialsOf(list[at], lens);
    const rate = hitsOf(list[at], lens) / trials;
    const variance = (rate * (1 - rate)) / (trials + 1);
    if (at > 0) {
      const older = list[at - 1].weight;
      const { weight } = list[at];
      const apart = (variance - olderVariance) ** 2 + (rate - olderRate) ** 2 * (variance + olderVariance);
      const loss = (older * weight * apart) / ((older + weight) * variance * olderVariance);
      if (loss < least) {
        least = loss;
        closest = at;
      }
    }
    olderRate = rate;
    olderVariance = variance;
  }
  const spare = list[closest];
  absorb(list[closest - 1], spare, lens);
  for (let at = closest + 1; at < size; at++) list[at - 1] = list[at];
  list[--regimes.size] = spare;
}
