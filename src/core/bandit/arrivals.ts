import type { Outcome } from '../environments/environment';
import type { Server } from '../monitor/responder';
import type { Stateful } from '../state';

/** Who served which arm to whom. The object is reused. */
export interface Serving {
  server: Server;
  arm: number;
  segment: number;
  readonly features: Float64Array;
}

/** Holds outcomes back until their rewards are known. */
export interface Arrivals extends Stateful {
  send(step: number, serving: Serving, outcome: Outcome): void;
  /** Fills `serving` and `outcome` with each one that is due in turn, and calls `receiver.receive`. */
  deliver(step: number, serving: Serving, outcome: Outcome, receiver: { receive(step: number): void }): void;
}
