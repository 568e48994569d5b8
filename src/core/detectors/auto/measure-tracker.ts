import type { Finding } from '../../events';
import type { Direction, Sample } from '../detector';
import { Focus } from '../glr-focus';
import { startOfNewSpread } from './aspect';
import { levelOnCourse, startOfTurn } from './course';
import { addToLine, clearLine, lineAt, uncertaintyAt } from './line';
import { roams, type MeasureProfile } from './measure-profile';
import { KEPT, summarise, type Memory } from './memory';
import { clamp, quantile, robustSd } from './sample-statistics';
import { CLIP, fitScores, scoreOf } from './score-table';
import { SeasonCurve } from './season-curve';
import { resizeSeasons } from './season-size';
import { BLOCK, shortfallOf, spreadScore } from './spread-blocks';
import { withTolerance } from './wander';
import { ageWeights, Tracker } from './tracker';

/** Nats taken off the evidence of a change of spread, which leaves most of the budget to changes of level. */
const SPREAD_HANDICAP = 1;
/** Real spreads move by a quarter for no reason, which is this many standard deviations of a block's score. */
const SPREAD_TOLERANCE = 0.6;
/** In a series with a long memory, volatility comes and goes too, and only a doubling counts. */
const RESTLESS_SPREAD_TOLERANCE = 2;
/** A roaming series' slope is never steady, so it must change by this many standard deviations of a step. */
const ROAMING_TOLERANCE = 1;
/** No real trend is quite straight. */
const TRENDING_TOLERANCE = 0.5;

function toleranceOf(profile: MeasureProfile): number {
  return roams(profile) ? ROAMING_TOLERANCE : profile.trending ? TRENDING_TOLERANCE : 0;
}

/** Tests the normal scores of a series' prediction errors for a change of level, and their size for one of spread. */
export class MeasureTracker extends Tracker {
  private readonly seasons: SeasonCurve;
  private readonly noiseSeasons: SeasonCurve;
  private readonly coefficients: Float64Array;
  /** Up and down speak of the level, so spread is watched only along with both. A roaming series' never rests. */
  private readonly spread?: Focus;

  constructor(
    memory: Memory,
    private readonly profile: MeasureProfile,
    direction: Direction,
    warmup: number,
  ) {
    super(memory, direction, withTolerance(profile.wander, toleranceOf(profile)), warmup);
    this.seasons = new SeasonCurve(profile.seasons);
    this.noiseSeasons = new SeasonCurve(profile.noiseSeasons);
    this.coefficients = Float64Array.from(profile.coefficients);
    const restless = profile.coefficients.length > 1;
    this.spread =
      direction === 'both' && !roams(profile)
        ? new Focus(
            memory.spread,
            direction,
            ageWeights(withTolerance(profile.spreadWander, restless ? RESTLESS_SPREAD_TOLERANCE : SPREAD_TOLERANCE)),
          )
        : undefined;
  }

  protected override finding(): Finding {
    const { memory } = this;
    const { count, values } = memory;
    const start = this.spreadStart();
    if (start === undefined) return this.levelFinding();
    const end = Math.max(start, count - KEPT + 32);
    const before = summarise(memory, values, 0, end).sd;
    // The errors are what was tested, and a few values of an autocorrelated series understate its spread.
    const { mean, sd } = summarise(memory, memory.inputs, start, count);
    const size = Math.hypot(sd, mean - memory.centre);
    const usual = summarise(memory, memory.inputs, 0, end).sd;
    const after = usual > 0 ? (before * size) / usual : size;
    const changeStep = count - start < KEPT ? memory.steps[start % KEPT] : this.spread!.split().changeStep;
    return { direction: after > before ? 'up' : 'down', changeStep, aspect: 'spread', before, after };
  }

  override restart(): void {
    const { memory } = this;
    const start = this.spreadStart();
    memory.expectedSpread = start === undefined ? 0 : summarise(memory, memory.inputs, start, memory.count).sd;
    memory.resizing = memory.fitted && this.profile.seasons.length > 0 && !this.profile.trending;
    clearLine(memory.line);
    memory.growth = 0;
    memory.lags.set(memory.rawLags);
    this.spread?.clear();
    super.restart();
    if (start !== undefined) memory.slope.sign = 0;
  }

  protected record({ value, weight, step, slip }: Sample, slot: number): boolean {
    const { memory, coefficients } = this;
    const { lags } = memory;
    const { logarithmic, trending } = this.profile;
    const plain = (logarithmic ? Math.log(Math.max(value, 1e-30)) : value) - this.seasons.at(step + slip);
    let error = plain;
    for (let lag = 0; lag < coefficients.length; lag++) error -= coefficients[lag] * lags[lag];
    if (memory.resizing) {
      let swing = this.seasons.at(step + slip);
      for (let lag = 0; lag < coefficients.length; lag++)
        swing -= coefficients[lag] * this.seasons.at(step + slip - 1 - lag);
      memory.swings[slot] = swing;
      error -= memory.growth * swing;
    }
    memory.values[slot] = logarithmic ? Math.exp(plain) : plain;
    memory.weights[slot] = weight;
    const scale = (memory.scales[slot] = Math.sqrt(weight) / this.noiseSeasons.factorAt(step + slip));
    const ready = memory.lagsSeen++ >= coefficients.length;
    if (trending && ready) error = this.offLine(error, step + slip, scale);
    memory.inputs[slot] = error;
    if (coefficients.length > 0) this.remember(plain, error, scale);
    return ready && (!trending || memory.line.count > 2);
  }

  private remember(plain: number, error: number, scale: number): void {
    const { memory, coefficients } = this;
    const { lags, rawLags } = memory;
    // An outlier must not lead the next prediction (Martin and Thomson 1982). A true jump is then seen for several
    // steps, not one, which is what tells the two apart.
    const limit = memory.fitted ? memory.outlierLimit / scale : Infinity;
    let excess = error - clamp(error, memory.centre - limit, memory.centre + limit);
    // With a negative coefficient, what is kept of an outlier would echo with the same sign and pass for a jump.
    if (excess !== 0 && coefficients[0] < 0) excess = error - memory.centre;
    for (let lag = coefficients.length - 1; lag > 0; lag--) {
      lags[lag] = lags[lag - 1];
      rawLags[lag] = rawLags[lag - 1];
    }
    lags[0] = plain - excess;
    rawLags[0] = plain;
  }

  protected fit(): void {
    const { memory } = this;
    if (memory.resizing) resizeSeasons(memory, this.profile.spread);
    const sorted = memory.inputs.slice(0, memory.count).sort();
    memory.centre = quantile(sorted, 0.5);
    let ordered = true;
    for (let slot = 0; slot < sorted.length; slot++) ordered &&= this.memory.scales[slot] === 1;
    for (let i = 0; i < sorted.length; i++) sorted[i] = ordered ? this.departure(sorted[i]) : this.standardised(i);
    fitScores(memory.table, ordered ? sorted : sorted.sort(), Math.max(this.profile.spread, memory.expectedSpread));
    // Where large errors are common, only a yet larger one is an outlier.
    const { spread, tail, resolution } = this.profile;
    memory.outlierLimit =
      CLIP * clamp(tail, 1, 2.5) * Math.max(spread, resolution, memory.expectedSpread, robustSd(sorted));
    if (!this.spread) return;
    for (let i = 0; i < sorted.length; i++) sorted[i] = scoreOf(memory.table, sorted[i]);
    memory.shortfall = shortfallOf(sorted);
    memory.blockSum = memory.blockSquares = 0;
    this.spread.clear();
  }

  protected add(slot: number): void {
    const { memory, spread } = this;
    const score = scoreOf(memory.table, this.standardised(slot));
    memory.extreme = Math.abs(score) === CLIP;
    this.level.add(score, 1, memory.steps[slot]);
    this.stir(score);
    if (!spread) return;
    memory.blockSum += score;
    memory.blockSquares += score * score;
    if (slot % BLOCK < BLOCK - 1) return;
    spread.add(spreadScore(memory.blockSum, memory.blockSquares, memory.shortfall), 1, memory.steps[slot]);
    memory.blockSum = memory.blockSquares = 0;
  }

  protected search(): number {
    return Math.max(this.levelEvidence('normal', 1), (this.spread?.maximise('normal', 1) ?? 0) - SPREAD_HANDICAP);
  }

  private levelFinding(): Finding {
    const { memory, profile } = this;
    const age = this.level.age();
    if (!(profile.trending || roams(profile)) || age > KEPT / 4) return super.finding();
    const asStep = this.sharpened(memory.count - age);
    const start = profile.trending ? startOfTurn(memory, asStep) : asStep;
    return { ...super.finding(start), before: levelOnCourse(memory, start) };
  }

  /**
   * How far an error is from the line through the stretch's earlier ones. While the trend holds, these recursive
   * residuals are independent and of one size (Brown, Durbin and Evans 1975). The first two errors give none.
   */
  private offLine(error: number, tick: number, scale: number): number {
    const { line, fitted, outlierLimit } = this.memory;
    const weight = scale * scale;
    if (line.count < 2) {
      addToLine(line, tick, error, weight);
      return 0;
    }
    const foreseen = lineAt(line, tick);
    const uncertainty = uncertaintyAt(line, tick, weight);
    const limit = fitted ? (uncertainty * outlierLimit) / scale : Infinity;
    addToLine(line, tick, clamp(error, foreseen - limit, foreseen + limit), weight);
    return (error - foreseen) / uncertainty;
  }

  private standardised(slot: number): number {
    return this.departure(this.memory.inputs[slot]) * this.memory.scales[slot];
  }

  private departure(error: number): number {
    const departure = error - this.memory.centre;
    return Math.abs(departure) < this.profile.resolution ? 0 : departure;
  }

  /** The number of the first observation with a new spread, unless a change of level explains the evidence better. */
  private spreadStart(): number | undefined {
    const { memory, spread } = this;
    const { count } = memory;
    if (!spread || !memory.fitted) return undefined;
    const levelStart = this.sharpened(count - this.level.age());
    const start = count - (count % BLOCK) - spread.age() * BLOCK;
    if (memory.level.best < memory.spread.best / 3) return start;
    if (memory.spread.best > memory.level.best / 3) {
      // A jump's clipped scores are all alike, which passes for calm; but then the level's own evidence is stronger.
      if (memory.spread.bestIsRise || memory.spread.best > memory.level.best)
        return startOfNewSpread(memory, levelStart, start);
    }
    return this.level.age() <= 2 * BLOCK ? startOfNewSpread(memory, levelStart, levelStart) : undefined;
  }
}
