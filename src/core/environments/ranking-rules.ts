import * as z from 'zod';
import { componentUnion, definitionOf, type Component, type ParamsOf, type Spec } from '../component';
import { LIMITS } from '../limits';

/** How an arm orders the items, which in the base order are 0, 1, 2 and so on. */
export interface Ranking {
  order: Int32Array;
  /** How many of the first items are shuffled afresh for each impression. */
  shuffled: number;
}

interface RankingRule<Shape extends z.ZodRawShape = z.ZodRawShape> extends Component<Shape> {
  rank(params: ParamsOf<Shape>, base: number[]): { order: number[]; shuffled?: number };
}

const defineRule = <Shape extends z.ZodRawShape>(rule: RankingRule<Shape>): RankingRule<Shape> => rule;
const count = z.number().int().min(1).max(LIMITS.items);

export const rankingRules: readonly RankingRule[] = [
  defineRule({
    type: 'reverse-top',
    summary: 'Reverses the first k items.',
    params: { k: count.default(5).describe('Items to reverse.') },
    example: { k: 5 },
    rank: ({ k }, base) => ({ order: [...base.slice(0, k).reverse(), ...base.slice(k)] }),
  }),
  defineRule({
    type: 'shuffle-top',
    summary: 'Shuffles the first k items afresh each time.',
    params: { k: count.default(10).describe('Items to shuffle.') },
    example: { k: 10 },
    rank: ({ k }, base) => ({ order: base, shuffled: Math.min(k, base.length) }),
  }),
  defineRule({
    type: 'rotate',
    summary: 'Moves the first items to the end.',
    params: { by: count.default(1).describe('Items to move.') },
    example: { by: 2 },
    rank: ({ by }, base) => ({ order: base.map((item) => (item + by) % base.length) }),
  }),
];

export const rankingParam = z.union([
  componentUnion(rankingRules),
  z.array(
    z
      .number()
      .int()
      .min(0)
      .max(2 ** 31 - 1),
  ),
]);

/** A list names the first items, and the rest follow in the base order. */
export function rankingOf(param: Spec | number[] = [], items: number): Ranking {
  const base: number[] = [];
  for (let item = 0; item < items; item++) base.push(item);
  const { order, shuffled = 0 } = Array.isArray(param)
    ? { order: param.length === 0 ? base : [...new Set([...param, ...base])].slice(0, items) }
    : definitionOf(rankingRules, param).rank(param, base);
  return { order: new Int32Array(order), shuffled };
}
