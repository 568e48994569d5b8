import { BEST, EXPECTED } from '../bandit/bandit';
import type { Recorder, Simulation } from '../engine/simulation';
import type { DriftEvent } from '../events';
import { AlarmScore } from './alarm-score';
import { Recovery } from './recovery';
import type { Tracer } from './tracer';

/** Running totals of one replicate, in memory that does not grow with its steps. */
export class Scorecard implements Recorder {
  readonly takesBlocks = true;
  /** By column of the row. */
  readonly totals: Float64Array;
  readonly gaps: Float64Array;
  readonly recovery: Recovery;
  readonly scores: Map<string, AlarmScore>;
  /** The same detectors in the same run without its drift. */
  chance?: Map<string, AlarmScore>;
  regretBeforeChange = NaN;
  private readonly truth: number;

  constructor(
    readonly simulation: Simulation,
    private readonly tracer?: Tracer,
  ) {
    const { row, changes, experiment, bandit } = simulation;
    this.totals = new Float64Array(row.length);
    this.gaps = new Float64Array(row.length);
    this.recovery = new Recovery(bandit ? changes : []);
    this.scores = alarmScores(simulation);
    this.truth = experiment.layout.metrics.length;
  }

  record(step: number, rows: Float64Array, count: number): void {
    const { totals } = this;
    const width = totals.length;
    const end = count * width;
    for (let column = 0; column < width; column++) {
      let total = totals[column];
      let at = column;
      do {
        const value = rows[at];
        if (Number.isNaN(value)) this.gaps[column] += 1;
        else total += value;
      } while ((at += width) < end);
      totals[column] = total;
    }
    if (step >= this.recovery.from) {
      this.recovery.observe(step, rows[this.truth + EXPECTED], this.simulation.bandit!.state.attainable);
    }
    if (this.tracer !== undefined) this.tracer.record(step, rows, count);
  }

  meanOf(column: number): number {
    return this.totals[column] / (this.simulation.step - this.gaps[column]);
  }

  get regret(): number {
    return this.totals[this.truth + BEST] - this.totals[this.truth + EXPECTED];
  }
}

export function alarmScores({ experiment, changes }: Simulation): Map<string, AlarmScore> {
  return new Map(Object.keys(experiment.detectors).map((name) => [name, new AlarmScore(changes)]));
}

export function noteEvent(scores: Map<string, AlarmScore>, event: DriftEvent): void {
  if (event.kind === 'alarm') scores.get(event.detector)!.note(event.step);
}
