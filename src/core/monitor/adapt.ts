import * as z from 'zod';
import { steps, type Component, type ParamsOf } from '../component';
import { restoreState } from '../state';
import type { Learner } from './learner';

export interface AdaptDefinition<Shape extends z.ZodRawShape = z.ZodRawShape> extends Component<Shape> {
  /** Returns what to do at an alarm, given the estimated first changed step. */
  create(params: ParamsOf<Shape>, learner: Learner): (changeStep: number) => void;
}

const defineAdapt = <Shape extends z.ZodRawShape>(definition: AdaptDefinition<Shape>): AdaptDefinition<Shape> =>
  definition;

export const adaptations: readonly AdaptDefinition[] = [
  defineAdapt({
    type: 'keep',
    summary: 'Leaves the learner as it is.',
    params: {},
    example: {},
    create: () => () => {},
  }),
  defineAdapt({
    type: 'reset',
    summary: 'Makes the learner forget everything.',
    params: {},
    example: {},
    create: (_params, learner) => () => learner.reset(),
  }),
  defineAdapt({
    type: 'discount',
    summary: 'Weakens what the learner knows, so that new rewards soon outweigh it.',
    params: { factor: z.number().positive().max(1).default(0.05).describe('Share of the old evidence to keep.') },
    example: { factor: 0.05 },
    create:
      ({ factor }, { policy }) =>
      () =>
        policy.discount?.(factor),
  }),
  defineAdapt({
    type: 'rollback',
    summary: 'Returns the learner to its last snapshot from before the change: for a passing fault, such as bad logs.',
    params: {},
    example: {},
    create(_params, learner) {
      learner.keepSnapshots();
      return (changeStep) => restoreState(learner.policy.state, learner.snapshotBefore(changeStep, 'latest'));
    },
  }),
  defineAdapt({
    type: 'boost',
    summary: 'Raises the learning rate for a while. A policy without one weighs new rewards more.',
    params: {
      factor: z.number().positive().max(1e6).default(2).describe('Multiplies the learning rate.'),
      steps: steps().default(50).describe('Steps of learning that it lasts.'),
    },
    example: { factor: 2, steps: 50 },
    create: (params, learner) => () => learner.boost(params.factor, params.steps),
  }),
];
