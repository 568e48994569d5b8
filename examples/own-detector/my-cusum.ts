import { defineDetector, steps, z } from 'driftlab';

// Lab 10.1: a two-sided CUSUM from scratch, in the metric's own units and against its running mean.
export default defineDetector({
  type: 'my-cusum',
  summary: 'Two sums of departures from the running mean.',
  params: {
    delta: z.number().nonnegative().default(0.5).describe('Departure to tolerate per step.'),
    warmup: steps(0).default(30).describe('Observations before the sums start.'),
  },
  example: { delta: 0.5 },

  create({ delta, warmup }) {
    // All that changes goes in `state`. Driftlab restarts, checkpoints and restores the detector through it.
    const state = { count: 0, mean: 0, rise: 0, drop: 0, riseFrom: 0, dropFrom: 0, step: 0 };
    return {
      state,

      // Return the evidence, and leave the threshold to Driftlab: that is what lets it calibrate one.
      observe({ value, step }) {
        state.step = step;
        state.mean += (value - state.mean) / ++state.count;
        if (state.count > warmup) {
          state.rise = Math.max(0, state.rise + value - state.mean - delta);
          state.drop = Math.max(0, state.drop + state.mean - value - delta);
        }
        if (state.rise === 0) state.riseFrom = step + 1;
        if (state.drop === 0) state.dropFrom = step + 1;
        return Math.max(state.rise, state.drop);
      },

      explain() {
        const up = state.rise > state.drop;
        const changeStep = up ? state.riseFrom : state.dropFrom;
        const shift = delta + Math.max(state.rise, state.drop) / (state.step - changeStep + 1);
        const after = state.mean + (up ? shift : -shift);
        return { direction: up ? 'up' : 'down', changeStep, aspect: 'level', before: state.mean, after };
      },
    };
  },
});
