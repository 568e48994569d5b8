import type { History } from '../detector';
import { describeCounts, studyCounts, type CountProfile } from './count-profile';
import { describeMeasure, studyMeasure, type MeasureProfile } from './measure-profile';
import { mean, quantile, sortedSample } from './sample-statistics';

export type Profile = CountProfile | MeasureProfile;

export function study(history: History): Profile {
  return studyCounts(history, ceilingOf(history)) ?? studyMeasure(history);
}

export function describe(profile: Profile): string[] {
  return profile.kind === 'counts' ? describeCounts(profile) : describeMeasure(profile);
}

/** A share that is nearly always full varies as its failures do, which are counts. */
function ceilingOf({ values, weights }: History): number | undefined {
  const top = quantile(
    sortedSample(values.length, (i) => values[i]),
    1,
  );
  const ceiling = weights ? 1 : top;
  const isFull = (ceiling === 1 || ceiling === 100) && mean(values, weights) > ceiling / 2;
  return isFull && !values.some((value) => value > ceiling) ? ceiling : undefined;
}
