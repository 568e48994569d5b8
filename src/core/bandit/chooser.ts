import type { NoArmEvent } from '../events';
import type { Guard } from '../guardrails/guard';
import { Server, type Responder } from '../monitor/responder';
import type { Request } from '../policies/policy';
import type { Gate } from './gate';

/** One choice under the guardrails, for a simulated visitor or a real one. */
export class Chooser {
  /** Whether the last choice had no arm left, so that a run of them is reported once. */
  readonly state = { stuck: false };
  /** Who made the last choice. */
  server = Server.Primary;

  constructor(
    private readonly gate: Gate,
    private readonly responder: Responder,
    private readonly masks: readonly Guard[],
    private readonly arms: readonly string[],
    private readonly report: (event: NoArmEvent) => void,
  ) {}

  /** Returns the arm for `count` like visitors, and charges it to the guardrails. */
  choose(request: Request, count: number): number {
    const { responder, masks, state } = this;
    const stuck = !this.gate.admit(request.segment);
    this.server = responder.nextServer();
    const arm = responder.choose(this.server, request);
    if (request.allowed[arm] !== 1)
      throw new RangeError(`The policy chose ${arm}, which is not an allowed arm’s index.`);
    if (stuck && !state.stuck) this.report({ kind: 'no-arm-permitted', step: request.step, arm: this.arms[arm] });
    state.stuck = stuck;
    for (let g = 0; g < masks.length; g++) masks[g].charge(arm, count);
    return arm;
  }
}
