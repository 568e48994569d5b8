import { definePolicy, type Feedback, type Policy, type PolicyContext, type Request } from '../policy';
import { RewardRange } from '../reward-range';
import { appraise, isStale, newCell, observe, refocus, type Cell } from './cell';
import { confirmChange } from './ledger';
import { countChange, newClock, newPace, type Clock, type Pace } from './pace';
import { fitPrior } from './prior';
import { summarise } from './regimes';
import { followTide, newTide, withoutTide, withTide, type Tide } from './tide';

export const adaptive = definePolicy({
  type: 'adaptive',
  summary: 'Follows drift by itself: it weighs when each arm last changed, and retries an arm when that should pay.',
  reference: 'Builds on Adams and MacKay (2007), Bayesian online changepoint detection',
  params: {},
  example: {},
  cost: 15,
  create: (_params, context) => new Adaptive(context),
});

/** Serving an uncertain leader teaches something too, so a rival must beat its mean by this many deviations. */
const LEADER_BONUS = 0.7;
/** The prior is fitted again when the rewards have grown by this factor. */
const REFIT_GROWTH = 1.03;
/** A choice reviews this many arms in turn, and besides them only those whose last prospect would win. */
const REVIEWED = 10;

interface AdaptiveState {
  /** Segment by segment, one for each arm. */
  cells: Cell[];
  clocks: Clock[];
  tides: Tide[];
  pace: Pace;
  range: RewardRange['state'];
  refitAt: number;
}

/** docs/adaptive.md describes the method. It draws no random numbers. */
class Adaptive implements Policy {
  readonly state: AdaptiveState;
  private readonly arms: number;
  private readonly range: RewardRange;

  constructor(private readonly context: PolicyContext) {
    this.arms = context.arms.length;
    this.range = new RewardRange(this.arms * context.segments);
    this.state = {
      cells: Array.from({ length: this.arms * context.segments }, newCell),
      clocks: Array.from({ length: context.segments }, newClock),
      tides: Array.from({ length: context.segments }, () => newTide(this.arms)),
      pace: newPace(),
      range: this.range.state,
      refitAt: 0,
    };
    this.refit();
  }

  choose(request: Request): number {
    const { segment, pending } = request;
    const clock = this.state.clocks[segment];
    // The rise in what is pending, had nothing arrived, shows how many impressions the last choice was given.
    const given = pending[clock.arm] - clock.pending;
    if (given > 0) clock.chunk = given;
    clock.arm = this.bestArm(request);
    clock.pending = pending[clock.arm];
    return clock.arm;
  }

  learn(feedback: Feedback): void {
    const { state, range } = this;
    const { arm, segment } = feedback;
    const index = segment * this.arms + arm;
    const cell = state.cells[index];
    const clock = state.clocks[segment];
    const tide = state.tides[segment];
    if (range.add(index, feedback)) this.refit();
    clock.now += feedback.count;
    if (feedback.own && arm === clock.arm) clock.pending -= feedback.count;
    // Single impressions come too slowly to show a tide.
    if (clock.chunk > 1) followTide(tide, feedback, cell, range);
    observe(cell, withoutTide(tide, feedback, range), range, clock, state.pace);
    cell.ledger.noise = state.range.arms[index].noise;
    const change = confirmChange(cell.ledger, cell.regimes, cell.lens);
    if (change) {
      const [before, after] = [change.before, change.after].map((reward) => withTide(tide, reward, range));
      this.context.report({ arm, segment, changeStep: change.changeStep, before, after });
      countChange(state.pace, state.cells.length);
    }
    if (change || state.range.scale.count >= state.refitAt) this.refit();
  }

  discount(factor: number): void {
    for (const regime of this.state.cells.flatMap((cell) => cell.regimes.list)) {
      regime.count *= factor;
      regime.sum *= factor;
    }
    this.refit();
  }

  /** The arm with the highest mean, unless another's prospect makes it worth a try. */
  private bestArm({ segment, allowed, pending }: Request): number {
    const { cells, clocks, pace } = this.state;
    const first = segment * this.arms;
    let leader = -1;
    let top = -1;
    for (let arm = 0; arm < this.arms; arm++) {
      const { mean } = cells[first + arm].regimes;
      if (allowed[arm] && (mean > top || (mean === top && pending[arm] < pending[leader]))) {
        leader = arm;
        top = mean;
      }
    }
    const { ledger, regimes } = cells[first + leader];
    if (ledger.count === 0) return leader;
    const bar = Math.min(top + LEADER_BONUS * Math.sqrt(regimes.variance), (1 + top) / 2);
    const clock = clocks[segment];
    let chosen = leader;
    let best = 1;
    const stride = Math.ceil(this.arms / REVIEWED);
    let due = (clock.turn = (clock.turn + 1) % stride);
    for (let arm = 0; arm < this.arms; arm++) {
      const cell = cells[first + arm];
      if (arm === due) due += stride;
      else if (cell.cached.prospect <= best) continue;
      if (arm === leader || !allowed[arm]) continue;
      if (isStale(cell, bar, pending[arm], clock, pace)) appraise(cell, bar, pending[arm], clock, pace);
      if (cell.cached.prospect > best) {
        chosen = arm;
        best = cell.cached.prospect;
      }
    }
    return chosen;
  }

  private refit(): void {
    const { state, range } = this;
    state.cells.forEach((cell, index) => refocus(cell, range, index));
    const { hits, trials } = fitPrior(state.cells, range);
    for (const { regimes, lens, cached } of state.cells) {
      lens.hits = hits;
      lens.trials = trials;
      summarise(regimes, lens);
      cached.until = 0;
    }
    state.refitAt = 2 + REFIT_GROWTH * state.range.scale.count;
  }
}
