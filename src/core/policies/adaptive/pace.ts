// Before any change is seen, an arm is expected to have changed this often in the time so far and a head start,
// counted in choices. So the rate of change falls as 1/t in a steady world, and no horizon is needed.
const PRIOR_CHANGES = 0.9;
const HEAD_START = 2000;
/** A confirmed change stands for unseen ones too: it adds CONFIRMED / arms^DILUTION changes to every arm. */
const CONFIRMED = 0.8;
const DILUTION = 0.4;
/** The changes to expect of an arm for each unexpected change of another. */
const CONTAGION = 0.22;
/** The share of its usual hazard that an arm keeps, however steady the others. */
const LEAST_SHARE = 0.55;

/** Time in one segment. */
export interface Clock {
  /** The impressions learnt from. */
  now: number;
  /** The impressions that one choice commits. */
  chunk: number;
  /** The arm last chosen, and what would be pending of it but for that choice. */
  arm: number;
  pending: number;
  /** Which of its arms the latest choice reviewed. */
  turn: number;
}

/** How fast the world changes, as all arms of all segments show it. */
export interface Pace {
  /** The changes of one arm in the time so far. */
  changes: number;
  /** A running total of the changes that rewards have shown, less those that were expected. */
  news: number;
}

export function newClock(): Clock {
  return { now: 0, chunk: 1, arm: 0, pending: Infinity, turn: 0 };
}

export function newPace(): Pace {
  return { changes: PRIOR_CHANGES, news: 0 };
}

export function countChange(pace: Pace, arms: number): void {
  pace.changes += CONFIRMED / arms ** DILUTION;
}

/** The impressions from one change of an arm to the next. */
export function lifetimeOf(pace: Pace, { now, chunk }: Clock): number {
  return (now + HEAD_START * chunk) / pace.changes;
}

/** The changes to expect of an arm that would have had `usual`, given the other arms' `news` meanwhile. */
export function hazardOf(usual: number, news: number): number {
  return Math.max(LEAST_SHARE * usual, usual + CONTAGION * news);
}
