import { definitionOf } from '../core/component';
import { assemble, type Parts } from '../core/engine/assemble';
import { rowColumns, type Experiment, type Supplies } from '../core/engine/experiment';
import { columnsNamed } from '../core/engine/layout';
import type { DriftEvent } from '../core/events';
import { guardrails } from '../core/guardrails';
import { seriesOf } from '../core/monitor/watcher';
import { RandomStreams, type SavedRandom } from '../core/random';
import { restoreState, type State } from '../core/state';
import { saveService, type Tuning } from './tuning';
import type { Service } from './types';

export const NO_EVENTS: readonly DriftEvent[] = Object.freeze([]);

/** The parts that a simulation is made of, stepped by a caller's traffic instead of a source. */
export abstract class RunningService implements Service {
  protected readonly experiment: Experiment;
  protected readonly row: Float64Array;
  protected readonly parts: Parts;
  /** The subclass's own state. */
  protected abstract readonly state: State;
  private readonly streams: RandomStreams;
  private readonly byDetector: Record<string, number>;
  private readonly progress = { step: 0, events: [] as DriftEvent[] };

  constructor(
    private readonly tuning: Tuning,
    supplies: Supplies,
  ) {
    this.experiment = tuning.experiment;
    this.row = new Float64Array(rowColumns(this.experiment).length).fill(NaN);
    this.byDetector = Object.fromEntries(
      Object.entries(this.experiment.detectors).map(([name, spec]) => [name, spec.threshold!]),
    );
    this.streams = new RandomStreams(this.experiment.seed, 0);
    this.parts = assemble(this.experiment, supplies, {
      row: this.row,
      width: this.row.length,
      streams: this.streams,
      report: (event) => this.report(event),
      step: () => this.step,
    });
  }

  get step(): number {
    return this.progress.step;
  }

  get thresholds(): Record<string, number> {
    return { ...this.byDetector };
  }

  get evidence(): Record<string, number> {
    const { watchers, firstSlot } = this.parts.monitor;
    const evidence = this.thresholds;
    for (let w = 0; w < watchers.length; w++) evidence[watchers[w].name] = this.row[firstSlot + w];
    return evidence;
  }

  save(): string {
    return saveService(this.tuning, { streams: this.streams.save(), parts: this.states() });
  }

  load(saved: State): void {
    const { streams, parts } = saved as { streams: Record<string, SavedRandom>; parts: State[] };
    this.streams.load(streams);
    restoreState(this.states(), parts);
  }

  protected report(event: DriftEvent): void {
    this.progress.events.push(event);
  }

  /** Shows the row to the monitor. */
  protected closeStep(slip: number): readonly DriftEvent[] {
    this.parts.monitor.observe(this.progress.step, 1, slip);
    this.progress.step += 1;
    return this.takeEvents();
  }

  protected takeEvents(): readonly DriftEvent[] {
    const { events } = this.progress;
    return events.length === 0 ? NO_EVENTS : events.splice(0);
  }

  /** The columns that a detector reads, or a guardrail that has no mask. */
  protected watchedColumns(): number[] {
    const { detectors, guardrails: specs, layout } = this.experiment;
    const gauged = this.parts.monitor.guards
      .filter(({ mask }) => mask === undefined)
      .flatMap(({ name }) => definitionOf(guardrails, specs[name]).limit(specs[name]).metrics);
    return [
      ...Object.values(detectors).flatMap((spec) => seriesOf(spec, layout.metrics).flat()),
      ...gauged.flatMap((metric) => columnsNamed(layout.metrics, metric)),
    ];
  }

  private states(): State[] {
    const { source, responder, monitor } = this.parts;
    const stateful = [source, responder ?? { state: {} }, ...monitor.watchers, ...monitor.guards];
    return [this.progress, this.row, this.state, ...stateful.map(({ state }) => state)];
  }
}
