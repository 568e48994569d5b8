import * as z from 'zod';
import { poissonQuantile } from '../math/counts';
import { poissonDivergence } from '../math/divergence';
import { normalCdf } from '../math/normal';
import { defineMetric } from './metric';

export const poisson = defineMetric({
  type: 'poisson',
  summary: 'Counts of independent events, such as errors per minute.',
  params: { rate: z.number().nonnegative().default(1).describe('Mean count per step.') },
  example: { rate: 4 },
  create: (params) => ({ state: {}, draw: (z) => poissonQuantile(params.rate, normalCdf(z)) }),
  divergence: (after, before) => poissonDivergence(after.rate, before.rate),
});
