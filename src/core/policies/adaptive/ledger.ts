import { bernoulliDivergence } from '../../math/divergence';
import type { Belief } from '../policy';
import type { Lens, Regime } from './regime';
import { likeliest, type Regimes } from './regimes';

/** A change needs this much evidence, in nats, and ln n more for the n places at which it might have been. */
const THRESHOLD = 4.5;

/** An arm's exact totals of rewards: all of them, and those before the last change that was confirmed. */
export interface Ledger {
  count: number;
  sum: number;
  /** The scatter of rewards, as `RewardRange` measures it. */
  noise: number;
  closedCount: number;
  closedSum: number;
}

/**
 * Confirms the change that the posterior believes in most, if a likelihood ratio test on the rewards themselves agrees.
 * The posterior alone would not do: it comes to believe in a change of any arm that is left alone for long.
 */
export function confirmChange(
  ledger: Ledger,
  regimes: Regimes,
  lens: Lens,
): Omit<Belief, 'arm' | 'segment'> | undefined {
  if (evidenceOf(regimes.list[likeliest(regimes)], ledger, lens) === 0) return undefined;
  // A regime's weight includes all that were merged into it, so the test dates the change better.
  const regime = regimes.list
    .slice(0, regimes.size)
    .reduce((a, b) => (evidenceOf(b, ledger, lens) > evidenceOf(a, ledger, lens) ? b : a));
  const change = { changeStep: regime.step, before: meanBefore(regime, ledger), after: meanAfter(regime, ledger) };
  ledger.closedCount = regime.countBefore;
  ledger.closedSum = regime.sumBefore;
  return change;
}

/** By how much the evidence that `regime` began with a change passes the threshold; 0 if it does not. */
function evidenceOf(regime: Regime, ledger: Ledger, lens: Lens): number {
  const early = regime.countBefore - ledger.closedCount;
  if (early <= 0) return 0;
  const late = ledger.count - regime.countBefore;
  const before = meanBefore(regime, ledger);
  const after = meanAfter(regime, ledger);
  const threshold = THRESHOLD + Math.log(early + late);
  // A few outliers raise the later rewards' own noise as much as their mean, and so fail this first, cheaper test.
  if ((after - before) ** 2 * late * late < threshold * (ledger.noise - regime.noiseBefore)) return 0;
  const earlyRate = rateOf(before, lens);
  const lateRate = rateOf(after, lens);
  const rate = (early * earlyRate + late * lateRate) / (early + late);
  const ratio = early * bernoulliDivergence(earlyRate, rate) + late * bernoulliDivergence(lateRate, rate);
  const excess = ratio * lens.perImpression - threshold;
  return excess > 0 ? excess : 0;
}

function meanBefore({ countBefore, sumBefore }: Regime, { closedCount, closedSum }: Ledger): number {
  return (sumBefore - closedSum) / (countBefore - closedCount);
}

function meanAfter({ countBefore, sumBefore }: Regime, { count, sum }: Ledger): number {
  return (sum - sumBefore) / (count - countBefore);
}

function rateOf(reward: number, { low, perReward, perImpression }: Lens): number {
  return Math.min(1, Math.max(0, ((reward - low) * perReward) / perImpression));
}
