import { probability } from '../component';
import { bernoulliDivergence } from '../math/divergence';
import { normalQuantile } from '../math/normal';
import { defineMetric } from './metric';

export const bernoulli = defineMetric({
  type: 'bernoulli',
  summary: 'Ones and zeros, such as clicks.',
  params: { p: probability().default(0.5).describe('Chance of a one.') },
  example: { p: 0.02 },
  create(params) {
    const cut = { p: NaN, z: NaN };
    return {
      state: {},
      draw(z) {
        if (cut.p !== params.p) Object.assign(cut, { p: params.p, z: -normalQuantile(params.p) });
        return z > cut.z ? 1 : 0;
      },
    };
  },
  divergence: (after, before) => bernoulliDivergence(after.p, before.p),
});
