import { rowColumns, type Experiment, type Supplies } from '../core/engine/experiment';
import { Simulation, type Recorder } from '../core/engine/simulation';
import type { BreachEvent, DriftEvent, ModeEvent } from '../core/events';
import { LIVE_WINDOW_MS, type LiveWindow } from '../protocol/live';
import type { Trace } from '../results/series';
import type { OpenSupplies } from '../runner/supplies';
import { History } from './history';

const EVENTS_KEPT = 20_000;
const EVENTS_IN_TRACE = 500;

/** One simulation that goes on step by step, and all that it has done so far. */
export class Timeline implements Recorder {
  readonly history: History;
  /** What began the fallback that is serving now. */
  fallback?: ModeEvent;
  breaches: BreachEvent[] = [];
  private readonly simulation: Simulation;
  private events: DriftEvent[] = [];

  constructor(
    readonly experiment: Experiment,
    private readonly supplies: Supplies & Pick<OpenSupplies, 'blame'>,
    readonly warnings: string[] = [],
  ) {
    this.simulation = new Simulation(experiment, supplies, 0);
    this.history = new History(rowColumns(experiment));
  }

  get step(): number {
    return this.simulation.step;
  }

  /** Runs the steps before `until`, and returns their events. */
  advance(until: number): DriftEvent[] {
    const events: DriftEvent[] = [];
    this.simulation.onEvent = (event) => events.push(event);
    try {
      this.simulation.advance(until, this);
    } catch (cause) {
      throw this.supplies.blame(cause);
    }
    for (const event of events) this.note(event);
    if (this.events.length > 2 * EVENTS_KEPT) this.events = this.events.slice(-EVENTS_KEPT);
    return events;
  }

  record(step: number, row: Float64Array): void {
    this.history.add(this.simulation.timeOf(step), row);
  }

  trace(from: number, to: number): Trace {
    const window = this.history.window(from, to);
    const events = this.events.filter(({ step }) => step >= window.from && step < window.to).slice(-EVENTS_IN_TRACE);
    const changes = this.simulation.changes.filter(({ step }) => step < this.step);
    return { ...window, variant: 0, replicate: 0, events, changes };
  }

  /** The window that ends at the newest step. */
  latest(window: LiveWindow): Trace {
    const { history, step } = this;
    const spanMs = LIVE_WINDOW_MS[window];
    const newest = history.timeOf(step - 1);
    const from = Number.isNaN(newest) ? step - spanMs / (this.experiment.stepMs ?? 0) : history.stepAt(newest - spanMs);
    return this.trace(from, step);
  }

  private note(event: DriftEvent): void {
    this.events.push(event);
    if (event.kind === 'fallback') this.fallback = event;
    else if (event.kind === 'restored') this.fallback = undefined;
    else if (event.kind === 'breach') this.breaches = [...this.breaches, event];
    else if (event.kind === 'breach-ended') this.breaches = this.breaches.filter((open) => !isSameBreach(open, event));
  }
}

export function isSameBreach(a: BreachEvent, b: BreachEvent): boolean {
  return a.guardrail === b.guardrail && a.metric === b.metric;
}
