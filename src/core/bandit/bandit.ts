import type { Source } from '../engine/source';
import { Outcome, type Environment } from '../environments/environment';
import type { NoArmEvent } from '../events';
import type { Guard } from '../guardrails/guard';
import { Server, type Responder } from '../monitor/responder';
import type { Feedback, Request } from '../policies/policy';
import type { Random, RandomStreams } from '../random';
import { ArrivalPools } from './arrival-pools';
import { ArrivalQueue } from './arrival-queue';
import type { Arrivals, Serving } from './arrivals';
import type { BanditLayout, EnvironmentSpec } from './bandit-layout';
import { Chooser } from './chooser';
import { Gate } from './gate';
import { Ledger } from './ledger';
import { SLICES, Traffic } from './traffic';

/** After a bandit's metrics, the row holds these. */
export const [EXPECTED, BEST, FALLBACK] = [0, 1, 2];

/** Exponential delays are cut off at this many times their mean, which one in 500 million passes. */
const LONGEST_DELAY = 20;

export function safeArmOf({ safeArm }: EnvironmentSpec, arms: readonly string[]): number {
  return safeArm === undefined ? 0 : arms.indexOf(safeArm);
}

function arrivalsFor(
  { rewardDelay }: EnvironmentSpec,
  layout: BanditLayout,
  streams: RandomStreams,
): Arrivals | undefined {
  if (!layout.accounts.counted) return undefined;
  const [metrics, { features }] = [layout.accounts.metrics.length, layout];
  if (typeof rewardDelay === 'number') return new ArrivalQueue(() => rewardDelay, rewardDelay, metrics, features);
  const { mean } = rewardDelay;
  const random = streams.named('delay');
  if (layout.batched) {
    const segments = Math.max(1, layout.segments.length);
    return new ArrivalPools(mean, { arms: layout.arms.length, segments, metrics, features }, random);
  }
  const draw = (): number => Math.floor(random.uniform() - mean * Math.log(random.uniform()));
  return new ArrivalQueue(draw, LONGEST_DELAY * mean, metrics, features);
}

/** A policy serving an environment. */
export class Bandit implements Source {
  readonly state: {
    /** Impressions of each arm so far. */
    served: Float64Array;
    impressions: number;
    /** The part of the regret so far that the guardrails caused. */
    guardrailRegret: number;
    /** Earned so far on steps of fallback. */
    fallbackReward: number;
    /** The expected reward of this step, had it served the best arms not ruled out. */
    attainable: number;
    parts: object[];
  };
  private readonly request: Request & { pending: Float64Array };
  /** By segment. */
  private readonly pending: Float64Array[];
  private readonly feedback: Feedback & Serving;
  private readonly outcome: Outcome;
  private readonly gate: Gate;
  private readonly chooser: Chooser;
  private readonly ledger: Ledger;
  private readonly traffic: Traffic;
  private readonly arrivals?: Arrivals;
  private readonly visitors?: Random;
  private readonly truth: number;

  constructor(
    readonly params: EnvironmentSpec,
    layout: BanditLayout,
    private readonly environment: Environment,
    private readonly responder: Responder,
    masks: readonly Guard[],
    private readonly row: Float64Array,
    streams: RandomStreams,
    report: (event: NoArmEvent) => void,
  ) {
    const arms = layout.arms.length;
    const features = new Float64Array(layout.features);
    const allowed = new Uint8Array(arms);
    this.pending = Array.from({ length: Math.max(1, layout.segments.length) }, () => new Float64Array(arms));
    this.request = { step: 0, segment: 0, features, allowed, pending: this.pending[0] };
    this.feedback = { step: 0, arm: 0, segment: 0, features, count: 1, sum: 0, sumOfSquares: 0, own: true, server: 0 };
    this.outcome = new Outcome(layout.accounts.metrics.length);
    this.gate = new Gate(environment, masks, allowed, safeArmOf(params, layout.arms));
    this.chooser = new Chooser(this.gate, responder, masks, layout.arms, report);
    this.ledger = new Ledger(layout.accounts, row);
    this.traffic = new Traffic(params, streams.named('traffic'));
    this.arrivals = arrivalsFor(params, layout, streams);
    this.visitors = layout.segments.length > 1 ? streams.named('segments') : undefined;
    this.truth = layout.metrics.length;
    const parts = [environment.state, this.chooser.state, this.pending, this.arrivals?.state ?? {}];
    this.state = {
      served: new Float64Array(arms),
      impressions: 0,
      guardrailRegret: 0,
      fallbackReward: 0,
      attainable: 0,
      parts,
    };
  }

  retune(): void {
    this.environment.retune?.();
    this.gate.retune();
  }

  fill(step: number): void {
    const { row, truth, arrivals, feedback, outcome } = this;
    row[truth + EXPECTED] = row[truth + BEST] = this.state.attainable = 0;
    row[truth + FALLBACK] = this.responder.state.inFallback ? 1 : 0;
    this.request.step = step;
    const offset = this.visitors === undefined ? 0.5 : this.visitors.uniform();
    if (arrivals === undefined) {
      this.serve(offset);
      this.ledger.writeOnly(feedback.arm, outcome);
      this.teach(step);
      return;
    }
    const impressions = this.traffic.at(step);
    const slices = Math.min(impressions, SLICES);
    for (let slice = 0; slice < slices; slice++) {
      outcome.count = Math.floor(((slice + 1) * impressions) / slices) - Math.floor((slice * impressions) / slices);
      this.serve((slice + offset) / slices);
      this.request.pending[feedback.arm] += outcome.count;
      this.ledger.book(feedback.arm, outcome, false);
      arrivals.send(step, feedback, outcome);
    }
    arrivals.deliver(step, feedback, outcome, this);
    this.ledger.write();
  }

  /** Takes the late outcome that `arrivals` has just written. */
  receive(step: number): void {
    const { feedback, outcome } = this;
    this.pending[feedback.segment][feedback.arm] -= outcome.count;
    this.ledger.book(feedback.arm, outcome, true);
    this.teach(step);
  }

  /** Serves `outcome.count` like visitors, and notes in `feedback` who served what. */
  private serve(quantile: number): void {
    const { environment, request, outcome, chooser, state, row, truth, feedback } = this;
    const { count } = outcome;
    environment.arrive?.(request, quantile);
    if (this.visitors !== undefined) request.pending = this.pending[request.segment];
    const arm = chooser.choose(request, count);
    const { server } = chooser;
    environment.serve(arm, request, outcome);
    if (count === 1) outcome.sumOfSquares = outcome.reward * outcome.reward;

    const { best } = this.gate;
    row[truth + EXPECTED] += count * environment.expected[request.segment * state.served.length + arm];
    row[truth + BEST] += count * best.available;
    state.attainable += count * best.attainable;
    state.guardrailRegret += count * (best.available - best.allowed);
    state.served[arm] += count;
    state.impressions += count;
    if (server !== Server.Primary) state.fallbackReward += outcome.reward;
    feedback.server = server;
    feedback.arm = arm;
    feedback.segment = request.segment;
  }

  private teach(step: number): void {
    const { feedback, outcome } = this;
    feedback.step = step;
    feedback.count = outcome.count;
    feedback.sum = outcome.reward;
    feedback.sumOfSquares = outcome.sumOfSquares;
    this.responder.learn(feedback.server, feedback);
  }
}
