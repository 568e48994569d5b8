import type { History, Sample } from '../detector';

const FIELDS = 4;
/** Bounds the memory of a history, which has an entry for every step, observed or not. */
const LONGEST_SPAN = 200_000;

/** Observations kept for study, while the detector has no adequate profile. */
export class Log {
  entries = new Float64Array(0);
  count = 0;
}

export function append(log: Log, { step, slip, value, weight }: Sample): void {
  const at = FIELDS * log.count++;
  if (at === log.entries.length) {
    const larger = new Float64Array(Math.max(64 * FIELDS, 2 * at));
    larger.set(log.entries);
    log.entries = larger;
  }
  log.entries[at] = step;
  log.entries[at + 1] = value;
  log.entries[at + 2] = weight;
  log.entries[at + 3] = slip;
}

export function read({ entries }: Log, index: number, into: Sample): Sample {
  into.step = entries[FIELDS * index];
  into.value = entries[FIELDS * index + 1];
  into.weight = entries[FIELDS * index + 2];
  into.slip = entries[FIELDS * index + 3];
  return into;
}

export function historyOf({ entries, count }: Log, weighted: boolean, stepMs?: number): History {
  const lastStep = entries[FIELDS * (count - 1)];
  const firstStep = Math.min(lastStep, Math.max(entries[0], lastStep - LONGEST_SPAN));
  const values = new Float64Array(lastStep - firstStep + 1).fill(NaN);
  const weights = new Float64Array(values.length);
  const slips = new Float64Array(values.length);
  for (let at = 0; at < FIELDS * count; at += FIELDS) {
    if (entries[at] < firstStep) continue;
    values[entries[at] - firstStep] = entries[at + 1];
    weights[entries[at] - firstStep] = entries[at + 2];
    slips[entries[at] - firstStep] = entries[at + 3];
  }
  return { values, weights: weighted ? weights : undefined, slips, firstStep, stepMs };
}
