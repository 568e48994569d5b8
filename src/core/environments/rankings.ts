import * as z from 'zod';
import { LIMITS } from '../limits';
import type { Random } from '../random';
import type { Ranking } from './ranking-rules';

export const deltaRankParams = {
  k: z.number().int().min(1).max(LIMITS.items).default(10).describe('How many of the top positions count.'),
  measure: z
    .enum(['set', 'weighted'])
    .default('set')
    .describe(
      '`set`: the share of the top k that is new. ' +
        '`weighted`: the sum of 1/log₂(i+1), scaled to total 1, over the positions i that changed.',
    ),
};

export type DeltaRankParams = z.output<z.ZodObject<typeof deltaRankParams>>;

/** Delta-Rank@k between two orders. */
export function deltaRankMeasure(
  { k, measure }: DeltaRankParams,
  items: number,
): (a: Int32Array, b: Int32Array) => number {
  const top = Math.min(k, items);
  const weights = Array.from({ length: measure === 'weighted' ? top : 0 }, (_, i) => 1 / Math.log2(i + 2));
  const total = measure === 'weighted' ? weights.reduce((sum, weight) => sum + weight) : top;
  return (a, b) => {
    let changed = 0;
    for (let i = 0; i < top; i++) {
      if (a[i] === b[i]) continue;
      changed += measure === 'weighted' ? weights[i] : Number(a.lastIndexOf(b[i], top - 1) < 0);
    }
    return changed / total;
  };
}

/** Whether the measure can tell one of the arm's shuffles from another. */
function variesBy({ k, measure }: DeltaRankParams, { shuffled }: Ranking): boolean {
  return shuffled > (measure === 'set' ? k : 1);
}

/** What each arm would show now, and what was shown last. */
export class Rankings {
  readonly state: { orders: Int32Array[]; shown: Int32Array; shownArm: number };
  /** Shuffles are only drawn when some measure can tell them apart. */
  private shuffling = false;

  constructor(
    private readonly arms: readonly Ranking[],
    private readonly base: Int32Array,
    private readonly random: Random,
  ) {
    const orders = arms.map(({ order, shuffled }) => (shuffled > 0 ? order.slice() : order));
    this.state = { orders, shown: base.slice(), shownArm: arms.length };
  }

  /** Returns the Delta-Rank that serving an arm would cause now. */
  meter(params: DeltaRankParams): (arm: number) => number {
    const { state, arms } = this;
    const between = deltaRankMeasure(params, this.base.length);
    const varies = arms.map((arm) => variesBy(params, arm));
    this.shuffling ||= varies.includes(true);
    varies.push(false);
    // By the arm shown last, then the arm to come.
    const known: Float64Array[] = [];
    return (arm) => {
      const last = state.shownArm;
      if (varies[arm] || varies[last]) return between(state.shown, state.orders[arm]);
      const from = (known[last] ??= new Float64Array(arms.length).fill(-1));
      if (from[arm] < 0) from[arm] = between(arms[last]?.order ?? this.base, arms[arm].order);
      return from[arm];
    };
  }

  /** For each arm whose Delta-Rank is left to chance, the most that serving each arm after it could cause. */
  worstExits(params: DeltaRankParams): (number[] | undefined)[] {
    const between = deltaRankMeasure(params, this.base.length);
    const unlike = (arm: Ranking, mark: number): Int32Array =>
      variesBy(params, arm) ? arm.order.slice().fill(mark, 0, arm.shuffled) : arm.order;
    return this.arms.map((arm) =>
      variesBy(params, arm) ? this.arms.map((next) => between(unlike(arm, -1), unlike(next, -2))) : undefined,
    );
  }

  prepare(): void {
    if (!this.shuffling) return;
    for (let arm = 0; arm < this.arms.length; arm++) {
      const order = this.state.orders[arm];
      for (let i = this.arms[arm].shuffled - 1; i > 0; i--) {
        const j = this.random.below(i + 1);
        const item = order[i];
        order[i] = order[j];
        order[j] = item;
      }
    }
  }

  show(arm: number): void {
    this.state.shownArm = arm;
    if (this.shuffling) this.state.shown.set(this.state.orders[arm]);
  }
}
