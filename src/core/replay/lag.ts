import { lateness, type Lateness } from '../math/lateness';

/** The law of a delay. With no `instant` share it is a gamma; with one, it is more spread out than an exponential. */
export interface LagLaw {
  /** In steps. */
  mean: number;
  /** Exponential stages in a row; more make the delay more regular. */
  stages: number;
  instant: number;
  /** In place of the stages: the share of delays that are from one edge up to the next, in whole steps. */
  histogram?: { edges: number[]; shares: number[] };
}

/** Until this many mean delays have passed, some successes stem from chances before the data begins. */
const SETTLING = 4;

/** Turns a series of chances into the exposure behind each step's successes. */
export class Lag {
  /** `waiting` is what each stage holds or, for a histogram, a ring of the running totals of chances. */
  readonly state: { waiting: Float64Array; seen: number };
  private readonly stage: Lateness;

  constructor(private readonly law: LagLaw) {
    this.stage = lateness(law.mean / (1 - law.instant) / law.stages);
    const size = law.histogram ? 2 ** Math.ceil(Math.log2(law.histogram.edges.at(-1)! + 1)) : law.stages;
    this.state = { waiting: new Float64Array(size), seen: 0 };
  }

  /** NaN until it has settled. */
  next(chances: number): number {
    const { state, law } = this;
    if (law.mean === 0) return chances;
    const exposure = law.histogram ? this.throughBins(chances, law.histogram) : this.throughStages(chances);
    return ++state.seen > SETTLING * law.mean ? exposure : NaN;
  }

  private throughStages(chances: number): number {
    const { state, law } = this;
    const { prompt, release } = this.stage;
    let flow = chances * (1 - law.instant);
    for (let stage = 0; stage < law.stages; stage++) {
      if (state.seen === 0) state.waiting[stage] = (flow * (1 - prompt)) / release;
      const out = release * state.waiting[stage] + prompt * flow;
      state.waiting[stage] += flow - out;
      flow = out;
    }
    return flow + chances * law.instant;
  }

  private throughBins(chances: number, { edges, shares }: NonNullable<LagLaw['histogram']>): number {
    const { waiting: totals, seen } = this.state;
    const mask = totals.length - 1;
    if (seen === 0) for (let age = 1; age <= mask; age++) totals[-age & mask] = (1 - age) * chances;
    let later = (totals[seen & mask] = totals[(seen - 1) & mask] + chances);
    let exposure = 0;
    for (let bin = 0; bin < shares.length; bin++) {
      const earlier = totals[(seen - edges[bin + 1]) & mask];
      exposure += (shares[bin] * (later - earlier)) / (edges[bin + 1] - edges[bin]);
      later = earlier;
    }
    return exposure;
  }
}
