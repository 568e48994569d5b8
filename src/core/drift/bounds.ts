import type { Experiment } from '../engine/experiment';
import { drillBound } from '../replay/drill-bound';
import { informationBound, previewDrift } from './preview';

/** For each distinct onset in turn: about the fewest steps in which any detector could catch it under a budget. */
export function delayBounds(experiment: Experiment): ((budget: number) => number | undefined)[] {
  const { data, drift } = experiment;
  if (data !== undefined) {
    const onlyChange = drift.length === 1 && !data.changes?.length;
    return onlyChange ? [(budget) => drillBound(experiment, drift[0], budget)] : [];
  }
  const previews = previewDrift(experiment).sort((a, b) => a.at - b.at);
  const onsets = [...new Map(previews.map((preview) => [preview.at, preview])).values()];
  return onsets
    .slice(0, drift.some(({ every }) => every !== undefined) ? 1 : undefined)
    .map((preview) => (budget) => informationBound(experiment, preview, budget));
}
