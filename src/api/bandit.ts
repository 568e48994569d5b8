import { safeArmOf } from '../core/bandit/bandit';
import type { BanditLayout } from '../core/bandit/bandit-layout';
import { Chooser } from '../core/bandit/chooser';
import { Gate } from '../core/bandit/gate';
import { Ledger } from '../core/bandit/ledger';
import type { Supplies } from '../core/engine/experiment';
import { Outcome } from '../core/environments/environment';
import type { DriftEvent } from '../core/events';
import type { Responder } from '../core/monitor/responder';
import type { Feedback, Request } from '../core/policies/policy';
import { error, ProblemError, unknownName } from '../core/problem';
import { NO_EVENTS, RunningService } from './service';
import { createService, type Tuning } from './tuning';
import type { Bandit, Choice, ComponentSpec, PolicyOptions, ScenarioSource, ServiceOptions, Visitor } from './types';

/** In the order of `Server`. */
const SERVED_BY: readonly Choice['servedBy'][] = ['primary', 'probe', 'fallback'];
const NOBODY: Visitor = {};

/** A scenario's policy, guardrails, detectors and response, to serve real traffic over its environment's arms. */
export function createBandit(scenario: ScenarioSource, options: ServiceOptions = {}): Promise<Bandit> {
  return createService(scenario, options, {
    kind: 'bandit',
    arrange(raw) {
      if (raw.environment !== undefined) return { raw };
      const message = 'A bandit needs an "environment" to name its arms. For metrics alone, use createMonitor.';
      throw new ProblemError(error('needs-environment', [], message));
    },
    make: (tuning, supplies) => new RunningBandit(tuning, supplies),
  });
}

/** A bandit that is only a policy. */
export function createPolicy(policy: ComponentSpec, options: PolicyOptions): Promise<Bandit> {
  const { arms, segments, features, seed } = options;
  const each = (names: readonly string[], value: object): object =>
    Object.fromEntries(names.map((name) => [name, value]));
  const environment = {
    type: 'templates',
    arms: each(arms, { cvr: 0 }),
    segments: segments && each(segments, {}),
    noiseFeatures: features,
  };
  return createBandit({ seed, environment, policy }, options);
}

function indexIn(names: readonly string[], name: string | undefined, what: string): number {
  const index = names.indexOf(name!);
  if (index < 0) throw new RangeError(unknownName(what, String(name), names, []).message);
  return index;
}

/** Nothing may be missing: one NaN would blank the total of a whole step. */
function finite(value: unknown, name: string): number {
  if (Number.isFinite(value)) return value as number;
  throw new TypeError(`${name} is ${typeof value === 'string' ? 'text' : String(value)}. Give a finite number.`);
}

class RunningBandit extends RunningService implements Bandit {
  protected readonly state: {
    chooser: Chooser['state'];
    /** By segment and arm: choices whose reward has not come. */
    pending: Float64Array[];
    /** By arm: the outcomes of the step under way. */
    totals: Outcome[];
  };
  private readonly layout: BanditLayout;
  private readonly responder: Responder;
  private readonly chooser: Chooser;
  private readonly ledger: Ledger;
  private readonly request: Request & { pending: Float64Array };
  private readonly feedback: Feedback;
  /** One impression's metrics. Those that nothing watches stay 0. */
  private readonly metrics: Float64Array;
  private readonly needed: number[];
  private readonly indicators: number;

  constructor(tuning: Tuning, supplies: Supplies) {
    super(tuning, supplies);
    this.layout = this.experiment.layout as BanditLayout;
    const { arms, segments, accounts } = this.layout;
    const { environment, responder, monitor } = this.parts;
    const [features, allowed] = [new Float64Array(this.layout.features), new Uint8Array(arms.length)];
    const pending = Array.from({ length: Math.max(1, segments.length) }, () => new Float64Array(arms.length));
    const totals = arms.map(() => Object.assign(new Outcome(accounts.metrics.length), { count: 0 }));
    this.responder = responder!;
    const masks = monitor.guards.filter(({ mask }) => mask !== undefined);
    const gate = new Gate(environment!, masks, allowed, safeArmOf(this.experiment.environment!, arms));
    this.chooser = new Chooser(gate, this.responder, masks, arms, (event) => this.report(event));
    this.state = { chooser: this.chooser.state, pending, totals };
    this.ledger = new Ledger(accounts, this.row);
    this.request = { step: 0, segment: 0, features, allowed, pending: pending[0] };
    this.feedback = { step: 0, arm: 0, segment: 0, features, count: 1, sum: 0, sumOfSquares: 0, own: true };
    this.indicators = segments.length > 1 ? segments.length : 0;
    this.metrics = new Float64Array(accounts.metrics.length);
    const watched = this.watchedColumns().map((at) => this.layout.metrics[at].metric ?? this.layout.metrics[at].name);
    this.needed = accounts.metrics.flatMap(({ name }, index) => (watched.includes(name) ? [index] : []));
    environment!.retune?.();
    gate.retune();
  }

  get inFallback(): boolean {
    return this.responder.state.inFallback;
  }

  choose(visitor: Visitor = NOBODY): Choice {
    const { request, chooser, state, step } = this;
    const { rankings } = this.parts.environment!;
    request.step = step;
    request.segment = this.describe(visitor);
    request.pending = state.pending[request.segment];
    rankings?.prepare();
    const arm = chooser.choose(request, 1);
    const choice: Choice = { arm: this.layout.arms[arm], servedBy: SERVED_BY[chooser.server] };
    rankings?.show(arm);
    request.pending[arm] += 1;
    if (visitor.segment !== undefined) choice.segment = visitor.segment;
    if (visitor.features !== undefined) choice.features = Array.from(visitor.features);
    return choice;
  }

  learn(choice: Choice, reward: number, given?: Readonly<Record<string, number>>): readonly DriftEvent[] {
    const { feedback, metrics, needed, layout, state } = this;
    // All is checked before anything changes, so that a bad call costs nothing.
    finite(reward, 'The reward');
    const purchases = given?.purchases === undefined ? Number(reward > 0) : finite(given.purchases, 'purchases');
    const arm = indexIn(layout.arms, choice.arm, 'arm');
    const server = indexIn(SERVED_BY, choice.servedBy, 'servedBy');
    if (server > 0 && !this.experiment.onAlarm?.fallback)
      throw new RangeError('This choice is of a bandit with a fallback.');
    const segment = this.describe(choice);
    for (let i = 0; i < needed.length; i++) {
      const { name } = layout.accounts.metrics[needed[i]];
      metrics[needed[i]] = finite(given?.[name], name);
    }

    const totals = state.totals[arm];
    totals.count += 1;
    totals.reward += reward;
    totals.conversions += purchases;
    for (let i = 0; i < needed.length; i++) totals.metrics[needed[i]] += metrics[needed[i]];
    if (state.pending[segment][arm] > 0) state.pending[segment][arm] -= 1;
    feedback.step = this.step;
    feedback.arm = arm;
    feedback.segment = segment;
    feedback.count = 1;
    feedback.sum = reward;
    feedback.sumOfSquares = reward * reward;
    this.responder.learn(server, feedback);
    if (layout.batched) return NO_EVENTS;
    if (layout.accounts.counted) return this.closeBucket();
    this.ledger.writeOnly(arm, totals);
    this.clear(totals);
    return this.closeStep(0);
  }

  endStep(): readonly DriftEvent[] {
    return this.layout.batched ? this.closeBucket() : NO_EVENTS;
  }

  respond(reason: string, stepsAgo = 0): readonly DriftEvent[] {
    finite(stepsAgo, 'stepsAgo');
    if (!this.inFallback) this.responder.respond(this.step, this.step - stepsAgo, reason);
    return this.takeEvents();
  }

  private closeBucket(): readonly DriftEvent[] {
    const { ledger } = this;
    const { totals } = this.state;
    for (let arm = 0; arm < totals.length; arm++) {
      ledger.book(arm, totals[arm], false);
      ledger.book(arm, totals[arm], true);
      this.clear(totals[arm]);
    }
    ledger.write();
    return this.closeStep(0);
  }

  private clear(totals: Outcome): void {
    totals.count = totals.reward = totals.conversions = 0;
    for (let i = 0; i < this.needed.length; i++) totals.metrics[this.needed[i]] = 0;
  }

  /** Writes a visitor's features, and returns the index of its segment. */
  private describe({ segment: name, features: given }: Visitor): number {
    const { indicators } = this;
    const { features } = this.request;
    const segment = indicators > 0 ? indexIn(this.layout.segments, name, 'segment') : 0;
    const count = Math.max(0, features.length - indicators);
    if (given !== undefined && (given.length !== count || !given.every(Number.isFinite))) {
      throw new RangeError(`A visitor has ${count} features here, each a finite number.`);
    }
    for (let i = 0; i < features.length; i++)
      features[i] = i < indicators ? Number(i === segment) : (given?.[i - indicators] ?? 0);
    return segment;
  }
}
