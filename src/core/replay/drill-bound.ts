import { editsOf, type DriftEntry } from '../drift/drift';
import type { Experiment } from '../engine/experiment';
import { poissonDivergence } from '../math/divergence';
import { Lag } from './lag';
import type { ReplayLayout } from './replay-layout';

/**
 * The steps until a change injected into rates has put ln(budget) nats into their counts, all series together and at
 * mean traffic. The change reaches the counts as late as their lag. Undefined unless it scales rates and nothing else.
 */
export function drillBound(
  { layout, survey, steps }: Experiment,
  entry: DriftEntry,
  budget: number,
): number | undefined {
  const { rates, knobs } = layout as ReplayLayout;
  const moved = [];
  for (const { knob, operation, amount } of editsOf(entry, knobs)) {
    const index = rates.findIndex(({ column }) => column === knob.path[1]);
    if (index < 0 || operation !== 'scale') return undefined;
    const lag = new Lag(survey!.lags[rates[index].rate]);
    while (Number.isNaN(lag.next(1)));
    moved.push({ lag, scale: amount, mean: survey!.meanCounts[index] });
  }
  let nats = 0;
  for (let step = 1; step <= steps; step++) {
    for (const { lag, scale, mean } of moved) nats += poissonDivergence(mean * lag.next(scale), mean);
    if (nats >= Math.log(budget)) return step;
  }
  return undefined;
}
