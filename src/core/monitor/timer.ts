import { steps } from '../component';
import { defineRestore } from './restore';

export const timer = defineRestore({
  type: 'timer',
  summary: 'Restores the primary after a fixed time, whether or not it is fit.',
  params: { steps: steps().default(100).describe('Steps that the fallback serves.') },
  example: { steps: 100 },
  create(params) {
    const state = { age: 0 };
    return {
      state,
      primaryShare: 0,
      due: () => (++state.age >= params.steps ? `${params.steps} steps passed` : undefined),
    };
  },
});
