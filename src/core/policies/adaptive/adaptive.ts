import { definePolicy, type Feedback, type Policy, type PolicyContext, type Request } from '../policy';
import { RewardRange } from '../reward-range';
import { appraise, isStale, newCell, observe, refocus, type Cell } from './cell';
import { confirmChange } from './ledger';
import { countChange, newPace, type Clock, type Pace } from './pace';
import { fitPrior } from './prior';
import { likeliest, summarise } from './regimes';

export const adaptive = definePolicy({
  type: 'adaptive',
  summary: 'Follows drift by itself: it weighs when each arm last changed, and retries an arm when that should pay.',
  reference: 'Builds on Adams and MacKay (2007), Bayesian online changepoint detection',
  params: {},
  example: {},
  create: (_params, context) => new Adaptive(context),
});

/** Serving an uncertain leader teaches something too, so a rival must beat its mean by this many deviations. */
const LEADER_BONUS = 0.7;
/** The prior is fitted again when the rewards have grown by this factor. */
const REFIT_GROWTH = 1.03;

interface AdaptiveState {
  /** Segment by segment, one for each arm. */
  cells: Cell[];
  clocks: Clock[];
  pace: Pace;
  range: RewardRange['state'];
  refitAt: number;
  /** The latest choice, and what was then pending of its arm. */
  latest: { step: number; segment: number; arm: number; pending: number };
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
      clocks: Array.from({ length: context.segments }, () => ({ now: 0, chunk: 1 })),
      pace: newPace(),
      range: this.range.state,
      refitAt: 0,
      latest: { step: -1, segment: 0, arm: 0, pending: 0 },
    };
    this.refit();
  }

  choose(request: Request): number {
    const { step, segment, pending } = request;
    const { latest, clocks } = this.state;
    // Within a bucket, the rise in what is pending shows how many impressions the last choice was given.
    if (step === latest.step && segment === latest.segment && pending[latest.arm] > latest.pending) {
      clocks[segment].chunk = pending[latest.arm] - latest.pending;
    }
    latest.arm = this.bestArm(request);
    latest.step = step;
    latest.segment = segment;
    latest.pending = pending[latest.arm];
    return latest.arm;
  }

  learn(feedback: Feedback): void {
    const { state, range } = this;
    const { arm, segment } = feedback;
    const index = segment * this.arms + arm;
    const cell = state.cells[index];
    if (range.add(index, feedback)) this.refit();
    state.clocks[segment].now += feedback.count;
    observe(cell, feedback, range, state.clocks[segment], state.pace);
    cell.ledger.noise = state.range.arms[index].noise;
    const change = confirmChange(cell.ledger, cell.regimes.list[likeliest(cell.regimes)], cell.lens);
    if (change) {
      this.context.report({ arm, segment, ...change });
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
    for (let arm = 0; arm < this.arms; arm++) {
      if (arm === leader || !allowed[arm]) continue;
      const cell = cells[first + arm];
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
