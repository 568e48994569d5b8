import type { Finding } from '../../events';
import type { Direction, Sample } from '../detector';
import { positivePart } from '../direction';
import { Focus, OCTAVES, type AgeWeights, type Family } from '../glr-focus';
import { clamp } from './sample-statistics';
import { addToSlope, clearSlope, slopeEvidence } from './slope';
import { addToTotals, clearTotals, meansAround } from './totals';
import { KEPT, summarise, type Memory } from './memory';

const FEWEST_FITTED = 5;
/** Leaves room to put the last fit off while the memory still holds the whole stretch. */
const LAST_FIT = KEPT - 64;
const LONGEST_WAIT = 8;
/** Searching is most of the cost, so while evidence is low and the latest scores are ordinary, it is done less often. */
const SEARCH_EVERY = 16;
const CALM_EVIDENCE = 6;
/** The evidence of a change this old moves slowly. */
const SLOW_AGE = 64;
const CALM_SUM = 3.5;
const ALLOWANCE = 0.6;
/** The observations and the nats from which a move in the direction not watched becomes the baseline. */
const LASTING = 64;
const CERTAIN = 20;
/** A slope explains up to three quarters of a true step too, so what the step has beyond it counts this many times. */
const STEP_CREDIT = 3;
/** In standard deviations: a slope that has made a step this large is news again. */
const LARGE_STEP = 2;
/**
 * Noise has many more chances to fake a short change than a long one, since short windows are nearly independent.
 * This many nats per doubling of a change's age, up to `BONUS_OCTAVES`, spread the budget more evenly over ages.
 */
const BONUS = 0.35;
const BONUS_OCTAVES = 8;

/** Discounts a change's evidence by the wander at its age. A single observation is never a change. */
export function ageWeights(wander: readonly number[]): AgeWeights {
  const gain = new Float64Array(OCTAVES);
  const bonus = new Float64Array(OCTAVES);
  for (let octave = 1; octave < OCTAVES; octave++) {
    const factor = wander[Math.min(octave + 1, wander.length - 1)];
    // The power allows for the error of a measured factor.
    gain[octave] = factor ** -1.2;
    bonus[octave] = (BONUS * Math.min(octave - 1, BONUS_OCTAVES)) / factor ** 2;
  }
  return { gain, bonus };
}

/**
 * Tests a stretch of observations for a change, against a baseline fitted to that same stretch. Each time the stretch
 * has grown enough, the baseline is fitted again and the stretch is scored anew, so an early poor fit leaves no trace.
 */
export abstract class Tracker {
  protected readonly level: Focus;

  constructor(
    protected readonly memory: Memory,
    private readonly direction: Direction,
    wander: readonly number[],
    private readonly warmup: number,
  ) {
    this.level = new Focus(memory.level, 'both', ageWeights(wander));
  }

  observe(sample: Sample): number {
    const { memory } = this;
    const slot = memory.count % KEPT;
    memory.steps[slot] = sample.step;
    if (!this.record(sample, slot)) return 0;
    memory.count += 1;
    addToTotals(memory.totals, memory.values[slot], memory.weights[slot]);
    if (memory.fitted) this.add(slot);
    const stirring = memory.rising > CALM_SUM || memory.falling > CALM_SUM;
    if (memory.count >= memory.nextFit && memory.count <= KEPT) {
      // A fit in the midst of a jump would take the jump for part of the baseline. But while the seasons' size is
      // in doubt, their misfit is the likelier cause of a stir, and a fit is its cure.
      const waiting = memory.extreme || (stirring && !memory.resizing && memory.count < memory.nextFit + LONGEST_WAIT);
      if (!waiting) this.refit();
    }
    if (memory.count < this.warmup || !memory.fitted) return 0;
    const interval = memory.evidence > CALM_EVIDENCE ? memory.pace : SEARCH_EVERY;
    if (stirring || (memory.count & (interval - 1)) === 0) {
      memory.evidence = this.search();
      memory.pace = this.level.age() < SLOW_AGE ? 1 : SEARCH_EVERY / 4;
    }
    return memory.evidence;
  }

  explain(): Finding {
    // The last search may be some observations old.
    this.search();
    return this.finding();
  }

  /** Begins a new stretch. */
  restart(): void {
    const { memory } = this;
    memory.count = memory.evidence = memory.rising = memory.falling = 0;
    memory.slope.sign = memory.level.bestAt === 0 ? 0 : memory.level.bestIsRise ? 1 : -1;
    clearTotals(memory.totals);
    memory.nextFit = FEWEST_FITTED;
    memory.fitted = memory.extreme = false;
    this.level.clear();
  }

  /** Writes an observation's value, weight and input at `slot`, or returns false if it gives no input yet. */
  protected abstract record(sample: Sample, slot: number): boolean;
  /** Fits the baseline to the stretch. */
  protected abstract fit(): void;
  /** Scores a recorded observation and adds it to the search. */
  protected abstract add(slot: number): void;
  protected abstract search(): number;

  /** Takes note of an observation's distance from the baseline, in standard deviations. */
  protected stir(score: number): void {
    const { memory } = this;
    memory.rising = positivePart(memory.rising + score - ALLOWANCE);
    memory.falling = positivePart(memory.falling - score - ALLOWANCE);
    if (memory.slope.sign !== 0) addToSlope(memory.slope, score);
  }

  /**
   * The evidence of a change of level. A gradual change is still under way after its alarm, so a further move the
   * same way counts only as far as a step explains it better than a steady slope does.
   */
  protected levelEvidence(family: Family, dispersion: number): number {
    const { level, slope } = this.memory;
    const { direction } = this;
    const rises = direction !== 'down';
    const drops = direction !== 'up';
    // A lasting move the other way raises no alarm, but it is the level from which a later change must be measured.
    if (direction !== 'both' && level.count % LASTING === 0) {
      const unwatched = this.level.maximise(family, dispersion, !rises, !drops);
      if (unwatched > CERTAIN && this.level.age() >= LASTING) this.restart();
    }
    const evidence = this.level.maximise(family, dispersion, rises, drops);
    if (slope.sign !== (level.bestIsRise ? 1 : -1)) return evidence;
    const gain = this.level.gain();
    const age = this.level.age();
    if (2 * evidence * level.count > gain * LARGE_STEP ** 2 * age * (level.count - age)) return evidence;
    return clamp(STEP_CREDIT * (evidence - gain * slopeEvidence(slope)), 0, evidence);
  }

  /** The change of level that the last search found. */
  protected finding(start = this.sharpened(this.memory.count - this.level.age())): Finding {
    const { direction, changeStep } = this.level.split();
    const { memory } = this;
    const { count, values } = memory;
    const age = count - start;
    const levels =
      age > KEPT / 2 && count > KEPT
        ? meansAround(memory.totals, start)
        : { before: summarise(memory, values, 0, start).mean, after: summarise(memory, values, start, count).mean };
    return { direction, changeStep: age < KEPT ? memory.steps[start % KEPT] : changeStep, aspect: 'level', ...levels };
  }

  /** Clipping hides how sharp a large jump is, so its start may take in a few ordinary values. This drops them. */
  protected sharpened(start: number): number {
    const { memory } = this;
    const { inputs, count, centre } = memory;
    let first = start;
    if (count - start >= KEPT) return start;
    for (; first < Math.min(start + 4, count - 2); first++) {
      const later = summarise(memory, inputs, first + 1, count);
      const gap = Math.abs(later.mean - centre);
      if (gap < 2 * later.sd || Math.abs(inputs[first % KEPT] - centre) > gap / 2) break;
    }
    return first;
  }

  private refit(): void {
    const { memory } = this;
    const { count } = memory;
    memory.fitted = true;
    // A season's size is learnt from part of a cycle, so that fit must not be stretched far.
    const factor = memory.resizing ? 1.2 : count < 64 ? 1.4 : 3;
    const next = Math.ceil(factor * count);
    // A fit just before the last would be work for nothing.
    memory.nextFit = count >= LAST_FIT ? Infinity : next > 0.85 * LAST_FIT ? LAST_FIT : next;
    memory.baseline = summarise(memory, memory.values, 0, count).mean;
    this.level.clear();
    memory.rising = memory.falling = 0;
    clearSlope(memory.slope);
    this.fit();
    for (let slot = 0; slot < count; slot++) this.add(slot);
  }
}
