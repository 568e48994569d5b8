import { bernoulliDivergence } from '../../math/divergence';
import type { Belief } from '../policy';
import type { Lens, Regime } from './regime';
import { MOST_EVIDENCE } from './regimes';

/** A change needs this much evidence, in nats, and ln n more for the n places at which it might have been. */
const THRESHOLD = 5.5;

/** An arm's exact totals of rewards: all of them, and those before the last change that was confirmed. */
export interface Ledger {
  count: number;
  sum: number;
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
  const earlyRate = rateOf(before, lens);
  const lateRate = rateOf(after, lens);
  const rate = (early * earlyRate + late * lateRate) / (early + late);
  const ratio = early * bernoulliDivergence(earlyRate, rate) + late * bernoulliDivergence(lateRate, rate);
  const evidence = Math.min(ratio * lens.perImpression, MOST_EVIDENCE * Math.min(early, late));
  if (!(evidence > THRESHOLD + Math.log(early + late))) return undefined;
  ledger.closedCount = regime.countBefore;
  ledger.closedSum = regime.sumBefore;
  return { changeStep: regime.step, before, after };
}

function rateOf(reward: number, { low, perReward, perImpression }: Lens): number {
  return Math.min(1, Math.max(0, ((reward - low) * perReward) / perImpression));
}
