import type { Feedback } from '../policy';
import type { RewardRange } from '../reward-range';
import type { Ledger } from './ledger';
import { hazardOf, lifetimeOf, type Clock, type Pace } from './pace';
import { prospect, type Situation } from './prospect';
import type { Lens } from './regime';
import { branch, expectedChanges, observeClick, observeRewards, oneRegime, summarise, type Regimes } from './regimes';

/** Changes are dated to within this many impressions, which spares most merges of the arm that is being served. */
const RESOLUTION = 4;
/** Keeps a rate under 1 after rounding, even where every reward is the highest. */
const HEADROOM = 1 + 1e-6;
// A prospect is kept until the gap to the bar, the news or the time unseen has moved this much.
const GAP_TOLERANCE = 0.04;
const NEWS_TOLERANCE = 0.02;
const TIME_TOLERANCE = 0.1;

/** What is known of one arm in one segment. */
export interface Cell {
  regimes: Regimes;
  lens: Lens;
  ledger: Ledger;
  /** The time when its posterior last allowed for a change, and the news then, with its own since. */
  branched: { time: number; news: number };
  /** Its prospect, what that was worked out for, and the time at which it lapses. */
  cached: { prospect: number; bar: number; news: number; pending: number; until: number };
}

export function newCell(): Cell {
  return {
    regimes: oneRegime(),
    lens: { low: 0, perReward: 1, perImpression: 1, hits: 1, trials: 2 },
    ledger: { count: 0, sum: 0, noise: 0, closedCount: 0, closedSum: 0 },
    branched: { time: 0, news: 0 },
    cached: { prospect: 0, bar: 0, news: 0, pending: 0, until: 0 },
  };
}

/** Reads the cell's rewards afresh, in the range as it now is. */
export function refocus({ regimes, lens }: Cell, range: RewardRange, index: number): void {
  for (const regime of regimes.list) regime.sum = Math.max(0, regime.sum + (lens.low - range.low) * regime.count);
  lens.low = range.low;
  lens.perImpression = range.worth(index);
  lens.perReward = lens.perImpression / (range.width * HEADROOM);
  summarise(regimes, lens);
}

/** Updates the cell's posterior, and passes on as news how far the rewards moved its belief in changes. */
export function observe(
  cell: Cell,
  feedback: Pick<Feedback, 'step' | 'count' | 'sum'>,
  range: RewardRange,
  clock: Clock,
  pace: Pace,
): void {
  const { regimes, lens, ledger } = cell;
  const { count, sum } = feedback;
  allowForChange(cell, feedback.step, clock, pace);
  const expected = expectedChanges(regimes);
  if (count === 1 && range.state.scale.binary) observeClick(regimes, sum, lens);
  else observeRewards(regimes, count, count * (sum / count - lens.low), lens);
  // Merging blurs sums in units of the range, which are not known yet.
  if (range.isConstant) for (const regime of regimes.list) regime.sum = regime.count * (sum / count - lens.low);
  summarise(regimes, lens);
  const news = expectedChanges(regimes) - expected;
  pace.news += news;
  cell.branched.news += news;
  cell.cached.until = 0;
  ledger.count += count;
  ledger.sum += sum;
}

function allowForChange({ regimes, lens, ledger, branched }: Cell, step: number, clock: Clock, pace: Pace): void {
  const unseen = clock.now - branched.time;
  if (ledger.count > 0) {
    if (unseen < RESOLUTION) return;
    const usual = unseen / lifetimeOf(pace, clock);
    const hazard = hazardOf(usual, pace.news - branched.news);
    const born = branch(regimes, -Math.expm1(-hazard), lens);
    // A change that other arms foretold is no news to them, or one shift would echo round the arms.
    born.changes += Math.min(1, usual / hazard);
    born.since = clock.now - unseen / 2;
    born.step = step;
    born.countBefore = ledger.count;
    born.sumBefore = ledger.sum;
    born.noiseBefore = ledger.noise;
  }
  branched.time = clock.now;
  branched.news = pace.news;
}

export function isStale({ cached, regimes }: Cell, bar: number, pending: number, clock: Clock, pace: Pace): boolean {
  return (
    clock.now >= cached.until ||
    pending !== cached.pending ||
    Math.abs(bar - cached.bar) > GAP_TOLERANCE * (bar - regimes.mean) ||
    Math.abs(pace.news - cached.news) > NEWS_TOLERANCE
  );
}

const situation: Situation = { bar: 0, now: 0, unseen: 0, chance: 0, lifetime: 0, chunk: 0, pending: 0 };

export function appraise(cell: Cell, bar: number, pending: number, clock: Clock, pace: Pace): void {
  const { cached, branched } = cell;
  situation.bar = cached.bar = bar;
  situation.pending = cached.pending = pending;
  situation.now = clock.now;
  situation.chunk = clock.chunk;
  situation.unseen = clock.now - branched.time;
  situation.lifetime = lifetimeOf(pace, clock);
  situation.chance = -Math.expm1(-hazardOf(situation.unseen / situation.lifetime, pace.news - branched.news));
  cached.prospect = prospect(cell.regimes, cell.lens, situation);
  cached.news = pace.news;
  cached.until = clock.now + 2 + TIME_TOLERANCE * situation.unseen;
}
