import { DAY_MS } from '../../duration';
import type { History } from '../detector';
import { describeCounts, studyCounts, type CountProfile } from './count-profile';
import { describeMeasure, studyMeasure, type MeasureProfile } from './measure-profile';
import { mean, quantile, sortedSample } from './sample-statistics';

export type Profile = CountProfile | MeasureProfile;

/** More values than this add little to a profile, unless they are needed to span two weekly cycles. */
const ENOUGH = 50_000;
const FEWEST = 10;
export const ENOUGH_MS = 15 * DAY_MS;

export function study(whole: History): Profile {
  const history = latestPart(whole);
  return studyCounts(history, ceilingOf(history)) ?? studyMeasure(history);
}

export function describe(profile: Profile): string[] {
  if (profile.count < FEWEST) return [profile.count === 0 ? 'no values' : 'too few values to study'];
  return profile.kind === 'counts' ? describeCounts(profile) : describeMeasure(profile);
}

function latestPart(history: History): History {
  const { values, weights, slips, firstStep, stepMs } = history;
  let from = values.length;
  for (let count = 0; from > 0 && count < ENOUGH;) if (!Number.isNaN(values[--from])) count++;
  if (stepMs) from = Math.max(0, Math.min(from, values.length - Math.ceil(ENOUGH_MS / stepMs)));
  return {
    values: values.subarray(from),
    weights: weights?.subarray(from),
    slips: slips?.subarray(from),
    firstStep: firstStep + from,
    stepMs,
  };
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
