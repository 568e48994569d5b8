import * as z from 'zod';
import { steps } from '../component';
import { LIMITS } from '../limits';
import { Window } from '../math/window';
import { defineGuardrail } from './guardrail';

export const cm2Floor = defineGuardrail({
  type: 'cm2-floor',
  summary: 'Forbids arms whose margin is under a floor. On real data, watches the metrics `cm2` and `gmv`.',
  params: {
    min: z.number().max(1).default(0.15).describe('Lowest CM2, as a share of GMV.'),
    window: steps()
      .max(LIMITS.window)
      .default(50)
      .describe('On real data, the steps over which CM2 and GMV are summed.'),
  },
  example: { min: 0.15 },
  limit: ({ min, window }) => ({ metrics: ['cm2', 'gmv'], min, window }),
  mask: ({ min }, { margins }) =>
    margins && {
      state: {},
      forbid(allowed) {
        let bound = false;
        for (let arm = 0; arm < margins.length; arm++) {
          if (margins[arm] >= min) continue;
          bound ||= allowed[arm] === 1;
          allowed[arm] = 0;
        }
        return bound;
      },
      costOf: (arm) => margins[arm],
      close: (margin) => margin,
    },
  gauge({ window }) {
    const [cm2, gmv] = [new Window(window), new Window(window)];
    return {
      state: [cm2.state, gmv.state],
      read(metrics) {
        cm2.push(metrics[0]);
        gmv.push(metrics[1]);
        return gmv.mean > 0 ? cm2.mean / gmv.mean : NaN;
      },
    };
  },
});
