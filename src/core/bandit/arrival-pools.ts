import type { Outcome } from '../environments/environment';
import { binomialQuantile } from '../math/counts';
import { lateness, type Lateness } from '../math/lateness';
import { SERVERS } from '../monitor/responder';
import type { Random } from '../random';
import type { Arrivals, Serving } from './arrivals';

/** A pool holds its impressions, those sent this step, its conversions likewise, its reward and squares, then metrics. */
const [COUNT, NEW_COUNT, CONVERSIONS, NEW_CONVERSIONS, REWARD, SQUARES, HEAD] = [0, 1, 2, 3, 4, 5, 6];

/**
 * Exponential delays for batches. They have no memory, so it is enough to pool what is outstanding by server, segment
 * and arm, and to let a random part of each pool arrive at every step. Money arrives with the conversions.
 */
export class ArrivalPools implements Arrivals {
  readonly state: { pools: Float64Array };
  private readonly width: number;
  private readonly lateness: Lateness;

  constructor(
    meanDelay: number,
    private readonly size: { arms: number; segments: number; metrics: number; features: number },
    private readonly random: Random,
  ) {
    this.lateness = lateness(meanDelay);
    this.width = HEAD + size.metrics + size.features;
    this.state = { pools: new Float64Array(SERVERS * size.segments * size.arms * this.width) };
  }

  send(_step: number, { server, arm, segment, features }: Serving, outcome: Outcome): void {
    const { pools } = this.state;
    const at = ((server * this.size.segments + segment) * this.size.arms + arm) * this.width;
    pools[at + COUNT] += outcome.count;
    pools[at + NEW_COUNT] += outcome.count;
    pools[at + CONVERSIONS] += outcome.conversions;
    pools[at + NEW_CONVERSIONS] += outcome.conversions;
    pools[at + REWARD] += outcome.reward;
    pools[at + SQUARES] += outcome.sumOfSquares;
    let next = at + HEAD;
    for (let m = 0; m < outcome.metrics.length; m++) pools[next++] += outcome.metrics[m];
    for (let f = 0; f < features.length; f++) pools[next++] = features[f];
  }

  deliver(step: number, serving: Serving, outcome: Outcome, receiver: { receive(step: number): void }): void {
    const { pools } = this.state;
    const { arms, segments } = this.size;
    for (let pool = 0, at = 0; at < pools.length; pool++, at += this.width) {
      if (pools[at + COUNT] === 0) continue;
      const waiting = pools[at + CONVERSIONS];
      const fresh = pools[at + NEW_CONVERSIONS];
      const conversions = this.arriving(waiting, fresh);
      const count = conversions + this.arriving(pools[at + COUNT] - waiting, pools[at + NEW_COUNT] - fresh);
      const share = waiting > 0 ? conversions / waiting : count / pools[at + COUNT];
      pools[at + NEW_COUNT] = pools[at + NEW_CONVERSIONS] = 0;
      if (count === 0) continue;
      pools[at + COUNT] -= outcome.count = count;
      pools[at + CONVERSIONS] -= outcome.conversions = conversions;
      pools[at + REWARD] -= outcome.reward = share * pools[at + REWARD];
      pools[at + SQUARES] -= outcome.sumOfSquares = share * pools[at + SQUARES];
      let next = at + HEAD;
      for (let m = 0; m < outcome.metrics.length; m++, next++) pools[next] -= outcome.metrics[m] = share * pools[next];
      for (let f = 0; f < serving.features.length; f++) serving.features[f] = pools[next++];
      serving.arm = pool % arms;
      serving.segment = Math.floor(pool / arms) % segments;
      serving.server = Math.floor(pool / (arms * segments));
      receiver.receive(step);
    }
  }

  private arriving(waiting: number, fresh: number): number {
    const { random, lateness } = this;
    const earlier = binomialQuantile(waiting - fresh, lateness.release, random.uniform());
    return fresh === 0 ? earlier : earlier + binomialQuantile(fresh, lateness.prompt, random.uniform());
  }
}
