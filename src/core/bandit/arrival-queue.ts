import type { Outcome } from '../environments/environment';
import type { Arrivals, Serving } from './arrivals';

/** A record starts with the next one in its list, the three numbers of its serving and the four of its outcome. */
const HEAD = 8;
const NONE = -1;

/** Each outcome arrives whole, after a delay of its own. */
export class ArrivalQueue implements Arrivals {
  /** Linked lists of records: one for each step to come, round a ring, and one of the free records. */
  readonly state: { records: Float64Array; used: number; free: number; due: Int32Array };
  private readonly width: number;

  constructor(
    private readonly drawDelay: () => number,
    private readonly longestDelay: number,
    metrics: number,
    features: number,
  ) {
    this.width = HEAD + metrics + features;
    const due = new Int32Array(longestDelay + 1).fill(NONE);
    this.state = { records: new Float64Array(16 * this.width), used: 0, free: NONE, due };
  }

  send(step: number, { server, arm, segment, features }: Serving, outcome: Outcome): void {
    const at = this.allocate();
    const { records, due } = this.state;
    const slot = (step + Math.min(this.drawDelay(), this.longestDelay)) % due.length;
    records[at] = due[slot];
    due[slot] = at;
    records[at + 1] = server;
    records[at + 2] = arm;
    records[at + 3] = segment;
    records[at + 4] = outcome.count;
    records[at + 5] = outcome.reward;
    records[at + 6] = outcome.sumOfSquares;
    records[at + 7] = outcome.conversions;
    let next = at + HEAD;
    for (let m = 0; m < outcome.metrics.length; m++) records[next++] = outcome.metrics[m];
    for (let f = 0; f < features.length; f++) records[next++] = features[f];
  }

  deliver(step: number, serving: Serving, outcome: Outcome, receiver: { receive(step: number): void }): void {
    const { state } = this;
    const { records, due } = state;
    const slot = step % due.length;
    while (due[slot] !== NONE) {
      const at = due[slot];
      due[slot] = records[at];
      records[at] = state.free;
      state.free = at;
      serving.server = records[at + 1] | 0;
      serving.arm = records[at + 2] | 0;
      serving.segment = records[at + 3] | 0;
      outcome.count = records[at + 4];
      outcome.reward = records[at + 5];
      outcome.sumOfSquares = records[at + 6];
      outcome.conversions = records[at + 7];
      let next = at + HEAD;
      for (let m = 0; m < outcome.metrics.length; m++) outcome.metrics[m] = records[next++];
      for (let f = 0; f < serving.features.length; f++) serving.features[f] = records[next++];
      receiver.receive(step);
    }
  }

  private allocate(): number {
    const { state } = this;
    const at = state.free;
    if (at !== NONE) {
      state.free = state.records[at] | 0;
      return at;
    }
    if (state.used === state.records.length) {
      const grown = new Float64Array(2 * state.used);
      grown.set(state.records);
      state.records = grown;
    }
    return (state.used += this.width) - this.width;
  }
}
