import { probability, steps } from '../component';
import { deltaRankParams } from '../environments/rankings';
import { LIMITS } from '../limits';
import { Window } from '../math/window';
import { defineGuardrail, ROUNDING } from './guardrail';
import { meanGauge } from './gauges';

export const rankStability = defineGuardrail({
  type: 'rank-stability',
  summary:
    'Forbids arms whose ranking would differ too much from the last. On real data, watches the metric `deltaRank`.',
  params: {
    ...deltaRankParams,
    max: probability().default(0.3).describe('Highest Delta-Rank@k.'),
    window: steps()
      .max(LIMITS.window)
      .default(1)
      .describe('Limit the mean over this many steps, rather than each step.'),
  },
  example: { k: 10, measure: 'weighted', max: 0.3, window: 50 },
  limit: ({ max, window }) => ({ metrics: ['deltaRank'], max, window }),
  passing: true,
  mask(params, { rankings }) {
    if (rankings === undefined) return undefined;
    const costOf = rankings.meter(params);
    const recent = new Window(params.window);
    const exits = rankings.worstExits(params);
    // A shuffling arm costs something at the next step whatever is served then, so that much must be left over.
    const canLeave = (arm: number, room: number, allowed: Uint8Array): boolean => {
      const costs = exits[arm];
      if (costs === undefined) return true;
      for (let next = 0; next < costs.length; next++) if (allowed[next] === 1 && costs[next] <= room) return true;
      return false;
    };
    return {
      state: recent.state,
      forbid(allowed) {
        const room = params.max * params.window - (recent.state.sum - recent.oldest) + ROUNDING;
        if (room >= 2 || params.max === 1) return false;
        let bound = false;
        for (let arm = 0; arm < allowed.length; arm++) {
          if (allowed[arm] === 0) continue;
          const left = room - costOf(arm);
          if (left >= 0 && canLeave(arm, params.window === 1 ? room : left, allowed)) continue;
          allowed[arm] = 0;
          bound = true;
        }
        return bound;
      },
      costOf,
      close(cost) {
        recent.push(cost);
        return Math.max(0, recent.state.sum) / params.window;
      },
    };
  },
  gauge: ({ window }) => meanGauge(window),
});
