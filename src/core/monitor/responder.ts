import { definitionOf, type Spec } from '../component';
import type { ModeEvent } from '../events';
import type { Feedback, Policy, Request } from '../policies/policy';
import type { Random } from '../random';
import { copyState, restoreState, type State } from '../state';
import { adaptations } from './adapt';
import { Learner } from './learner';
import { checkpoint, restores, type OnAlarm } from './on-alarm';
import type { Restore } from './restore';

/** Who served an impression, and so who learns from it. */
export const enum Server {
  Primary,
  /** The primary, on its share of traffic during a fallback. */
  Probe,
  Fallback,
}
export const SERVERS = 3;

/**
 * Owns the mode, and the policies that serve in it.
 *
 * | Mode     | On                            | Does                       | Then                         |
 * |----------|-------------------------------|----------------------------|------------------------------|
 * | primary  | an alarm, or an SLO's breach  | adapts the learner         | fallback, where there is one |
 * | fallback | `restore` giving a reason     | (the detectors start over) | primary                      |
 *
 * Probing is a fallback in which `restore` gives the primary a share of traffic.
 */
export class Responder {
  readonly state: { inFallback: boolean; fallbacks: number; parts: State[] };
  private readonly learner: Learner;
  private readonly adapt?: (changeStep: number) => void;
  private readonly standby?: { policy: Policy; frozen: boolean; restore: Restore; freshRestore: State };

  constructor(
    primary: Spec,
    private readonly onAlarm: OnAlarm | undefined,
    createPolicy: (spec: Spec, role: 'policy' | 'fallback') => Policy,
    private readonly random: Random,
    private readonly report: (event: ModeEvent) => void,
  ) {
    this.learner = new Learner(createPolicy(primary, 'policy'));
    this.adapt = onAlarm && definitionOf(adaptations, onAlarm.adapt).create(onAlarm.adapt, this.learner);
    const parts: State[] = [this.learner.state];
    if (onAlarm?.fallback) {
      const frozen = onAlarm.fallback.type === checkpoint.type;
      const policy = createPolicy(frozen ? primary : onAlarm.fallback, 'fallback');
      const restore = definitionOf(restores, onAlarm.restore).create(onAlarm.restore);
      if (frozen) this.learner.keepSnapshots();
      this.standby = { policy, frozen, restore, freshRestore: copyState(restore.state) };
      parts.push(policy.state, restore.state);
    }
    this.state = { inFallback: false, fallbacks: 0, parts };
  }

  nextServer(): Server {
    if (!this.state.inFallback) return Server.Primary;
    const share = this.standby!.restore.primaryShare;
    return share > 0 && this.random.uniform() < share ? Server.Probe : Server.Fallback;
  }

  choose(server: Server, request: Request): number {
    return server === Server.Fallback ? this.standby!.policy.choose(request) : this.learner.policy.choose(request);
  }

  learn(server: Server, feedback: Feedback): void {
    feedback.own = server !== Server.Fallback;
    if (server !== Server.Primary) {
      const { policy, frozen, restore } = this.standby!;
      restore.observe?.(feedback);
      if (server === Server.Fallback) {
        feedback.own = true;
        if (!frozen) policy.learn(feedback);
        feedback.own = false;
        if (!this.onAlarm!.learnDuringFallback) return;
      }
    }
    this.learner.learn(feedback);
  }

  respond(step: number, changeStep: number, reason: string): void {
    const { standby, state } = this;
    if (standby?.frozen) restoreState(standby.policy.state, this.learner.snapshotBefore(changeStep, 'best'));
    this.adapt?.(changeStep);
    if (standby === undefined) return;
    restoreState(standby.restore.state, standby.freshRestore);
    state.inFallback = true;
    state.fallbacks += 1;
    this.report({ kind: 'fallback', step, reason });
  }

  /** Ends a step of fallback, and says whether the primary is back. */
  tryRestore(step: number): boolean {
    const reason = this.standby!.restore.due();
    if (reason === undefined) return false;
    this.state.inFallback = false;
    this.report({ kind: 'restored', step, reason });
    return true;
  }
}
