import * as z from 'zod';
import { steps } from './component';

export interface Season {
  period: number;
  amplitude: number;
  peak?: number;
}

/** One cycle or a list of them. */
export function seasonsParam(amplitude: z.ZodNumber): z.ZodOptional<z.ZodType<Season | Season[]>> {
  const season = z.strictObject({
    period: steps(2).describe('Length of the cycle.'),
    amplitude,
    peak: steps(0).optional().describe('Step of the first peak. By default a quarter of the period, as in a sine.'),
  });
  return z.union([season, z.array(season)]).optional();
}

export function listSeasons(seasons: Season | Season[] | undefined): Season[] {
  return seasons === undefined ? [] : [seasons].flat();
}

/** A cycle's departure from the mean at a step. */
export function seasonAt({ period, amplitude, peak = period / 4 }: Season, step: number): number {
  return amplitude * Math.cos((2 * Math.PI * ((step % period) - peak)) / period);
}
