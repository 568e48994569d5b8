import * as z from 'zod';
import { defineMetric } from './metric';

export const studentT = defineMetric({
  type: 'student-t',
  summary: 'Symmetric noise with heavy tails.',
  params: {
    mean: z.number().default(0).describe('Mean.'),
    sd: z.number().nonnegative().default(1).describe('Standard deviation.'),
    df: z.number().gt(2).default(3).describe('Degrees of freedom; fewer give heavier tails.'),
  },
  example: { mean: 0, sd: 1, df: 3 },
  create(params, _random, ownStream) {
    const random = ownStream();
    return {
      state: {},
      draw: (z) => params.mean + params.sd * z * Math.sqrt((params.df - 2) / (2 * random.gamma(params.df / 2))),
    };
  },
});
