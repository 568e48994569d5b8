import type { EnvironmentParams } from '../environments/environment';
import { poissonQuantile } from '../math/counts';
import type { Random } from '../random';
import { listSeasons, seasonAt, type Season } from '../season';

/** A batch is served in this many slices, each to like visitors and with a choice of its own. */
export const SLICES = 12;

export function meanTraffic({ traffic }: EnvironmentParams): number {
  return typeof traffic === 'number' ? traffic : traffic.mean;
}

/** The impressions of each step: as stated or, with `{ mean, season }`, a Poisson count around the seasonal mean. */
export class Traffic {
  private readonly seasons: Season[];

  constructor(
    private readonly params: EnvironmentParams,
    private readonly random: Random,
  ) {
    this.seasons = typeof params.traffic === 'number' ? [] : listSeasons(params.traffic.season);
  }

  at(step: number): number {
    const { traffic } = this.params;
    // A fraction is carried from step to step.
    if (typeof traffic === 'number') return Math.floor((step + 1) * traffic) - Math.floor(step * traffic);
    let mean = traffic.mean;
    for (let i = 0; i < this.seasons.length; i++) mean *= 1 + seasonAt(this.seasons[i], step);
    return poissonQuantile(mean, this.random.uniform());
  }
}
