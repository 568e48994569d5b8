import { DEFAULT_BUDGET } from '../core/budget';
import type { DetectorSpec } from '../core/monitor/watcher';
import type { PlannedVariant } from './plan';

/** `shared` is split evenly among the detectors that state neither a budget nor a threshold. */
export function budgetsOf(
  detectors: Record<string, DetectorSpec>,
  shared: number | undefined,
): Pick<PlannedVariant, 'budgets' | 'budget'> {
  const unset = Object.entries(detectors).filter(([, { threshold }]) => threshold === undefined);
  const sharers = unset.filter(([, { falseAlarmEvery }]) => falseAlarmEvery === undefined).length;
  const share = shared === undefined ? DEFAULT_BUDGET : shared * sharers;
  const budgets = unset.map(([name, { falseAlarmEvery = share }]) => [name, falseAlarmEvery] as const);
  const stated = unset.find(([, { falseAlarmEvery }]) => falseAlarmEvery !== undefined)?.[1].falseAlarmEvery;
  return { budgets: Object.fromEntries(budgets), budget: shared ?? stated ?? DEFAULT_BUDGET };
}
