import type { Feedback, Policy } from '../policies/policy';
import { copyState, restoreState, type State } from '../state';

const SNAPSHOT_EVERY = 100;
const SNAPSHOTS_KEPT = 32;

interface Snapshot {
  step: number;
  /** Mean reward since the snapshot before. */
  score: number;
  state: State;
}

/** The primary policy, with what a response to an alarm can do to it. */
export class Learner {
  readonly state: {
    policy: State;
    boost: number;
    boostStepsLeft: number;
    lastStep: number;
    snapshots: Snapshot[];
    recent: { since: number; count: number; sum: number };
  };
  private readonly fresh: State;
  private snapshotting = false;

  constructor(readonly policy: Policy) {
    this.fresh = copyState(policy.state);
    const recent = { since: 0, count: 0, sum: 0 };
    this.state = { policy: policy.state, boost: 1, boostStepsLeft: 0, lastStep: -1, snapshots: [], recent };
  }

  learn(feedback: Feedback): void {
    if (this.snapshotting) this.remember(feedback);
    if (this.state.boost === 1) this.policy.learn(feedback);
    else this.learnBoosted(feedback);
  }

  reset(): void {
    restoreState(this.policy.state, this.fresh);
  }

  /** For the next `steps` steps on which it learns. Boosts do not stack. */
  boost(factor: number, steps: number): void {
    this.state.boost = factor;
    this.state.boostStepsLeft = steps;
    this.policy.boost?.(factor);
  }

  keepSnapshots(): void {
    this.snapshotting = true;
  }

  /** The latest or best-paid snapshot that had learnt nothing from `step` on; without one, the untrained policy. */
  snapshotBefore(step: number, choice: 'latest' | 'best'): State {
    const earlier = this.state.snapshots.filter((snapshot) => snapshot.step <= step);
    if (earlier.length === 0) return this.fresh;
    return earlier.reduce((a, b) => (choice === 'latest' || b.score >= a.score ? b : a)).state;
  }

  private learnBoosted(feedback: Feedback): void {
    const { state, policy } = this;
    if (feedback.step !== state.lastStep && state.boostStepsLeft-- === 0) this.boost(1, 0);
    state.lastStep = feedback.step;
    if (policy.boost === undefined) {
      feedback.count *= state.boost;
      feedback.sum *= state.boost;
      feedback.sumOfSquares *= state.boost;
    }
    policy.learn(feedback);
  }

  private remember({ step, own, count, sum }: Feedback): void {
    const { recent, snapshots } = this.state;
    if (step - recent.since >= SNAPSHOT_EVERY) {
      if (recent.count > 0)
        snapshots.push({ step, score: recent.sum / recent.count, state: copyState(this.policy.state) });
      Object.assign(recent, { since: step, count: 0, sum: 0 });
      // The older half thins out, keeping the better of each pair, so memory stays flat.
      if (snapshots.length > SNAPSHOTS_KEPT) {
        for (let i = 0; i < SNAPSHOTS_KEPT / 4; i++)
          snapshots.splice(i + Number(snapshots[i].score > snapshots[i + 1].score), 1);
      }
    }
    if (!own) return;
    recent.count += count;
    recent.sum += sum;
  }
}
