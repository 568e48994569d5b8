import * as z from 'zod';
import { normalDivergence } from '../math/divergence';
import { listSeasons, seasonAt, seasonsParam, type Season } from '../season';
import { defineMetric, type StreamMetric } from './metric';

export const normal = defineMetric({
  type: 'normal',
  summary: 'Normal noise around a mean, with optional autocorrelation and seasons.',
  params: {
    mean: z.number().default(0).describe('Mean.'),
    sd: z.number().nonnegative().default(1).describe('Standard deviation of the noise, whatever `ar` is.'),
    ar: z.number().gt(-1).lt(1).default(0).describe('Correlation of each step’s noise with the one before.'),
    season: seasonsParam(z.number().describe('Height of the peak above the mean.')).describe('Cycles in the mean.'),
  },
  example: { mean: 5, sd: 1 },
  create: (params, random) => new Normal(params, listSeasons(params.season), random.normal()),
  divergence(after, before) {
    // What is new at each step, once the step before is known.
    const newSd = ({ sd, ar }: typeof after): number => sd * Math.sqrt(1 - ar * ar);
    const carried = ((after.ar - before.ar) * after.sd) ** 2 / (2 * newSd(before) ** 2);
    return carried + normalDivergence((after.mean - before.mean) * (1 - before.ar), newSd(after), 0, newSd(before));
  },
});

class Normal implements StreamMetric {
  readonly state: { noise: number };

  constructor(
    private readonly params: { mean: number; sd: number; ar: number },
    private readonly seasons: readonly Season[],
    noise: number,
  ) {
    this.state = { noise };
  }

  draw(z: number, step: number): number {
    const { state, params, seasons } = this;
    const { ar } = params;
    state.noise = ar === 0 ? z : ar * state.noise + Math.sqrt(1 - ar * ar) * z;
    let value = params.mean + params.sd * state.noise;
    for (let i = 0; i < seasons.length; i++) value += seasonAt(seasons[i], step);
    return value;
  }
}
