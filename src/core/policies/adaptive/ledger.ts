import { bernoulliDivergence } from '../../math/divergence';
import type { Belief } from '../policy';
import type { Lens, Regime } from './regime';

/** A change needs this much evidence, in nats, and ln n more for the n places at which it might have been. */
const THRESHOLD = 5.5;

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
 * Confirms that `regime` began with a change, if a likelihood ratio test on the rewards themselves agrees.
 * The posterior alone would not do: it comes to believe in a change of any arm that is left alone for long.
 */
export function confirmChange(ledger: Ledger, regime: Regime, lens: Lens): Omit<Belief, 'arm' | 'segment'> | undefined {
  const early = regime.countBefore - ledger.closedCount;
  if (early <= 0) return undefined;
  const late = ledger.count - regime.countBefore;
  const before = (regime.sumBefore - ledger.closedSum) / early;
  const after = (ledger.sum - regime.sumBefore) / late;
  const threshold = THRESHOLD + Math.log(early + late);
  // A few outliers raise the later rewards' own noise as much as their mean, and so fail this first, cheaper test.
  if ((after - before) ** 2 * late * late < threshold * (ledger.noise - regime.noiseBefore)) return undefined;
  const earlyRate = rateOf(before, lens);
  const lateRate = rateOf(after, lens);
  const rate = (early * earlyRate + late * lateRate) / (early + late);
  const ratio = early * bernoulliDivergence(earlyRate, rate) + late * bernoulliDivergence(lateRate, rate);
  if (!(ratio * lens.perImpression > threshold)) return undefined;
  ledger.closedCount = regime.countBefore;
  ledger.closedSum = regime.sumBefore;
  return { changeStep: regime.step, before, after };
}

function rateOf(reward: number, { low, perReward, perImpression }: Lens): number {
  return Math.min(1, Math.max(0, ((reward - low) * perReward) / perImpression));
}
