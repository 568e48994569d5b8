import { Bandit } from '../bandit/bandit';
import { editsOf, onsetRange } from '../drift/drift';
import { DriftSchedule, type ChangeSpan } from '../drift/schedule';
import type { DriftEvent } from '../events';
import type { Monitor } from '../monitor/monitor';
import type { Responder } from '../monitor/responder';
import { RandomStreams, type SavedRandom } from '../random';
import { Replay } from '../replay/replay';
import { copyState, restoreState, type State } from '../state';
import { isoTime } from '../time';
import { assemble } from './assemble';
import { rowColumns, type Experiment, type Supplies } from './experiment';
import type { Source } from './source';

/** Sees the row after each step. */
export interface Recorder {
  /** Whether `count` may be above 1: the rows of that many steps then follow one another. */
  readonly takesBlocks?: boolean;
  record(step: number, rows: Float64Array, count: number): void;
}

/** A stream with no guardrail goes through the loop this many steps at a time, since nothing feeds back into it. */
const BLOCK = 64;

/** A whole simulation between two steps. Plain data. */
export interface Checkpoint {
  step: number;
  streams: Record<string, SavedRandom>;
  parts: State[];
}

/** One replicate of an experiment. Runs, replays, calibration, drill-down and watching all use its one loop. */
export class Simulation {
  /** The next step, or the one under way. */
  step = 0;
  onEvent?: (event: DriftEvent) => void;
  /** Laid out by `rowColumns`. It is the first of `rows`. */
  readonly row: Float64Array;
  private readonly rows: Float64Array;
  private readonly block: number;
  /** A block's alarms come detector by detector, and wait here to be put in order. */
  private readonly held: DriftEvent[] = [];
  private holding = false;
  /** This replicate's true changes. */
  readonly changes: ChangeSpan[];
  readonly monitor: Monitor;
  readonly responder?: Responder;
  readonly bandit?: Bandit;
  readonly source: Source;
  private readonly streams: RandomStreams;
  private readonly schedule: DriftSchedule;
  private nextDrift = 0;

  constructor(
    readonly experiment: Experiment,
    supplies: Supplies,
    replicate: number,
  ) {
    const { drift, steps, data, layout } = experiment;
    const width = rowColumns(experiment).length;
    this.block = experiment.stream && !supplies.source && Object.keys(experiment.guardrails).length === 0 ? BLOCK : 1;
    this.rows = new Float64Array(this.block * width);
    this.row = this.block === 1 ? this.rows : this.rows.subarray(0, width);
    this.streams = new RandomStreams(experiment.seed, replicate);
    const wiring = {
      row: this.rows,
      width,
      streams: this.streams,
      report: this.report.bind(this),
      step: () => this.step,
    };
    ({
      source: this.source,
      monitor: this.monitor,
      responder: this.responder,
    } = assemble(experiment, supplies, wiring));
    this.bandit = this.source instanceof Bandit ? this.source : undefined;
    this.schedule = new DriftSchedule(
      drift.map((entry, index) => {
        const { from, to } = onsetRange(entry, steps, data !== undefined);
        const at = from === to ? from : from + this.streams.named(`drift:${index}`).below(to - from + 1);
        return { entry, edits: editsOf(entry, layout.knobs), at };
      }),
    );
    this.changes = this.schedule.changes(steps, data?.changes);
  }

  /** Runs the steps before `until`. */
  advance(until: number, recorder?: Recorder): void {
    const { source, monitor, held } = this;
    const block = recorder === undefined || recorder.takesBlocks ? this.block : 1;
    const rows = block === 1 ? this.row : this.rows;
    this.holding = block > 1;
    while (this.step < until) {
      if (this.step >= this.nextDrift) {
        this.nextDrift = this.schedule.apply(this.step, source.params);
        source.retune();
      }
      const end = Math.min(until, this.nextDrift);
      for (let step = this.step; step < end;) {
        const count = Math.min(block, end - step);
        source.fill(step, count);
        monitor.observe(step, count, source.slip ?? 0);
        if (held.length > 0) this.release();
        if (recorder !== undefined) recorder.record(step, rows, count);
        this.step = step += count;
      }
    }
  }

  /** Epoch milliseconds of a step of real data; otherwise NaN. */
  timeOf(step: number): number {
    return this.source instanceof Replay ? this.source.timeOf(step) : NaN;
  }

  isoTimeOf(step: number): string | undefined {
    const ms = this.timeOf(step);
    return Number.isNaN(ms) ? undefined : isoTime(ms);
  }

  /** Whether alarms can be told true from false: always, but on real data with no known change. */
  get truthKnown(): boolean {
    return this.experiment.data === undefined || this.changes.length > 0 || this.experiment.data.changes !== undefined;
  }

  save(): Checkpoint {
    return { step: this.step, streams: this.streams.save(), parts: copyState(this.states()) };
  }

  /** Resumes from a checkpoint of this experiment, or of one that differs only in its drift or thresholds. */
  load({ step, streams, parts }: Checkpoint): void {
    this.step = this.nextDrift = step;
    this.streams.load(streams);
    restoreState(this.states(), parts);
  }

  private states(): State[] {
    const { watchers, guards } = this.monitor;
    return [this.source, this.responder ?? { state: {} }, ...watchers, ...guards].map(({ state }) => state);
  }

  private report(event: DriftEvent): void {
    if (this.onEvent === undefined) return;
    const time = this.isoTimeOf(event.step);
    if (time !== undefined) event.time = time;
    if (event.kind === 'alarm') {
      if (time !== undefined) event.changeTime = this.isoTimeOf(event.changeStep);
      if (this.truthKnown) event.isFalse = event.step < (this.changes[0]?.step ?? Infinity);
    }
    if (this.holding) this.held.push(event);
    else this.onEvent(event);
  }

  private release(): void {
    for (const event of this.held.splice(0).sort((a, b) => a.step - b.step)) this.onEvent!(event);
  }
}
