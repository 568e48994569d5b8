import { lateness, type Lateness } from '../math/lateness';

/** The law of a delay. With no `instant` share it is a gamma; with one, it is more spread out than an exponential. */
export interface LagLaw {
  /** In steps. */
  mean: number;
  /** Exponential stages in a row; more make the delay more regular. */
  stages: number;
  instant: number;
}

/** Until this many mean delays have passed, some successes stem from chances before the data begins. */
const SETTLING = 4;

/** Turns a series of chances into the exposure behind each step's successes. */
export class Lag {
  readonly state: { waiting: Float64Array; seen: number };
  private readonly stage: Lateness;

  constructor(private readonly law: LagLaw) {
    this.stage = lateness(law.mean / (1 - law.instant) / law.stages);
    this.state = { waiting: new Float64Array(law.stages), seen: 0 };
  }

  /** NaN until it has settled. */
  next(chances: number): number {
    const { state, law } = this;
    if (law.mean === 0) return chances;
    const { prompt, release } = this.stage;
    let flow = chances * (1 - law.instant);
    for (let stage = 0; stage < law.stages; stage++) {
      if (state.seen === 0) state.waiting[stage] = (flow * (1 - prompt)) / release;
      const out = release * state.waiting[stage] + prompt * flow;
      state.waiting[stage] += flow - out;
      flow = out;
    }
    return ++state.seen > SETTLING * law.mean ? flow + chances * law.instant : NaN;
  }
}
