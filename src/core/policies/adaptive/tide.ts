import { bernoulliDivergence } from '../../math/divergence';
import type { Feedback } from '../policy';
import type { RewardRange } from '../reward-range';
import type { Cell } from './cell';

// The tide is an average over the rewards that fix log-odds to 1/√INFORMATION, or over LEAST_BATCHES if that is more.
// That span is its unit of time.
const INFORMATION = 500;
const LEAST_BATCHES = 16;
/** An arm's usual reward is an average over this many spans, and counts once it holds this much information. */
const MEMORY = 50;
const LEAST_INFORMATION = 5;
/** An arm with more than this share of recent rewards makes the tide itself, and is no witness to it. */
const WITNESS_SHARE = 0.3;
// In nats: the evidence that one batch may bring, that turns the tide on, and that may be stored up either way.
const MOST_AT_ONCE = 1;
const CONVINCING = 4;
const MOST_STORED = 8;
/** Only the product of the level and the arms' odds is known, so in a long run they could wander apart. */
const MOST_LOG_LEVEL = Math.log(4);

/** An arm's fading averages: its reward, the tide's course when it earned that, and its share of recent rewards. */
interface Mark {
  count: number;
  mean: number;
  course: number;
  share: number;
  time: number;
}

/** What moves all arms of a segment together, such as the time of day. It multiplies their odds. */
export interface Tide {
  /** The log of the factor that is taken out of rewards. It moves only while the evidence is convincing. */
  level: number;
  /** The log of the factor, were all movement shared. It puts that idea to the test. */
  course: number;
  /** The log likelihood ratio of arms moving with the course, against staying where they were. */
  evidence: number;
  time: number;
  marks: Mark[];
}

export function newTide(arms: number): Tide {
  const marks = Array.from({ length: arms }, () => ({ count: 0, mean: 0, course: 0, share: 0, time: 0 }));
  return { level: 0, course: 0, evidence: 0, time: 0, marks };
}

export function followTide(tide: Tide, { arm, count, sum }: Feedback, cell: Cell, range: RewardRange): void {
  const mark = tide.marks[arm];
  const { mean } = cell.regimes;
  const { perImpression } = cell.lens;
  const gain = Math.min(1 / LEAST_BATCHES, (count * perImpression * mean * (1 - mean)) / INFORMATION);
  const elapsed = (tide.time += gain) - mark.time;
  mark.time = tide.time;
  mark.share = mark.share * Math.exp(-elapsed) + gain;
  const usual = range.place(mark.mean);
  if (mark.count * perImpression * usual * (1 - usual) > LEAST_INFORMATION) {
    const seen = range.place(sum / count);
    const carried = shifted(usual, clamp(tide.course - mark.course, MOST_LOG_LEVEL));
    if (mark.share < WITNESS_SHARE) {
      const evidence = count * perImpression * (bernoulliDivergence(seen, usual) - bernoulliDivergence(seen, carried));
      tide.evidence = clamp(tide.evidence + clamp(evidence, MOST_AT_ONCE), MOST_STORED);
    }
    tide.course += gain * surprise(carried, seen);
    if (tide.evidence > CONVINCING) {
      tide.level = clamp(tide.level + gain * surprise(shifted(mean, tide.level), seen), MOST_LOG_LEVEL);
    }
  }
  mark.count = mark.count * Math.exp(-elapsed / MEMORY) + count;
  mark.mean += ((sum / count - mark.mean) * count) / mark.count;
  mark.course += ((tide.course - mark.course) * count) / mark.count;
}

const stilled = { step: 0, count: 0, sum: 0 };

/** The batch with its misses scaled by the tide's factor, which divides its odds by that. The object is reused. */
export function withoutTide({ level }: Tide, { step, count, sum }: Feedback, range: RewardRange): typeof stilled {
  const misses = level === 0 ? 0 : count * (1 - range.place(sum / count)) * Math.expm1(level);
  stilled.step = step;
  stilled.count = count + misses;
  stilled.sum = sum + misses * range.low;
  return stilled;
}

/** A mean reward as the tide now carries it. */
export function withTide({ level }: Tide, reward: number, range: RewardRange): number {
  return level === 0 ? reward : range.low + range.width * shifted(range.place(reward), level);
}

function shifted(rate: number, logOdds: number): number {
  const factor = Math.exp(logOdds);
  return (rate * factor) / (1 + rate * (factor - 1));
}

/** How far the log-odds of `seen` lie above those of `rate`, to first order. */
function surprise(rate: number, seen: number): number {
  return clamp((seen - rate) / (rate * (1 - rate)), 1);
}

function clamp(value: number, most: number): number {
  return Math.max(-most, Math.min(most, value));
}
