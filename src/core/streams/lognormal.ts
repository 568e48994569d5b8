import * as z from 'zod';
import { normalDivergence } from '../math/divergence';
import { defineMetric } from './metric';

/** The mean and standard deviation of the logarithm. */
function logMoments({ mean, sd }: { mean: number; sd: number }): [number, number] {
  const variance = Math.log1p((sd / mean) ** 2);
  return [Math.log(mean) - variance / 2, Math.sqrt(variance)];
}

export const lognormal = defineMetric({
  type: 'lognormal',
  summary: 'Positive values with a long right tail, such as latency or order value.',
  params: {
    mean: z.number().positive().default(1).describe('Mean of the values themselves, not of their logarithm.'),
    sd: z.number().nonnegative().default(1).describe('Standard deviation of the values themselves.'),
  },
  example: { mean: 120, sd: 60 },
  create(params) {
    const known = { mean: NaN, sd: NaN, log: logMoments(params) };
    return {
      state: {},
      draw(z) {
        if (known.mean !== params.mean || known.sd !== params.sd) {
          Object.assign(known, { mean: params.mean, sd: params.sd, log: logMoments(params) });
        }
        return Math.exp(known.log[0] + known.log[1] * z);
      },
    };
  },
  divergence: (after, before) => normalDivergence(...logMoments(after), ...logMoments(before)),
});
