import { stepCost } from '../core/engine/experiment';
import { mergeMoments, type CurveMoments } from '../core/recording/curve-moments';
import { outcomeFields, pathOf } from '../core/recording/outcomes';
import type { Batch, BatchRequest, FirstReplicate } from '../core/recording/replicates';
import type { Outcomes } from '../results/summarise';
import { TASK_WORK, type Session } from './calibrator';
import { inOrder } from './in-order';
import type { Job } from './job';

/** Setting a replicate up costs about this much, in `stepCost` units. */
const SETUP_WORK = 500;
const FIRST_BATCH_DIVISOR = 10;

export type Recorded = Omit<BatchRequest, 'first' | 'count'>;

export function replicateWork({ experiment }: Job): number {
  return experiment.steps * stepCost(experiment) + SETUP_WORK;
}

/** The replicates of one experiment that are done so far. They fold in order, whichever worker ran them. */
export class ReplicateSet {
  done = 0;
  first?: FirstReplicate;
  moments?: CurveMoments;
  private readonly columns: [string, Float64Array][];

  constructor(
    readonly job: Job,
    readonly recorded: Recorded,
  ) {
    this.columns = outcomeFields(job.experiment).map((field) => [
      pathOf(field),
      new Float64Array(job.experiment.replicates),
    ]);
  }

  get outcomes(): Outcomes {
    return Object.fromEntries(this.columns.map(([path, values]) => [path, values.subarray(0, this.done)]));
  }

  get bytes(): number {
    const traced = this.first?.recording?.series.reduce((sum, { mean }) => sum + 3 * mean.byteLength, 0) ?? 0;
    return (
      8 * this.done * this.columns.length +
      (this.moments?.byteLength ?? 0) +
      traced +
      200 * (this.first?.events.length ?? 0)
    );
  }

  async run({ executor, meter, signal }: Session, onBatch?: () => void): Promise<void> {
    const { job, recorded } = this;
    const { replicates } = job.experiment;
    const work = replicateWork(job);
    const perTask = Math.ceil(TASK_WORK / work);
    // Where there are charts, the first batch is short, so that they soon have something to show.
    const short = recorded.trace ? perTask - Math.ceil(perTask / FIRST_BATCH_DIVISOR) : 0;
    const batches = inOrder(Math.ceil((replicates + short) / perTask), 2 * executor.capacity, async (index) => {
      const first = Math.max(0, index * perTask - short);
      const count = Math.min((index + 1) * perTask - short, replicates) - first;
      let reported = 0;
      const onProgress = (share: number): void => {
        meter.advance('running', (share - reported) * count * work);
        reported = share;
      };
      const batch = await executor.run(
        { kind: 'batch', job, request: { ...recorded, first, count } },
        { signal, onProgress },
      );
      onProgress(1);
      return batch;
    });
    for await (const batch of batches) {
      this.fold(batch);
      onBatch?.();
    }
  }

  private fold({ outcomes, moments, first }: Batch): void {
    const { columns } = this;
    for (let at = 0; at < outcomes.length; this.done++)
      for (const [, values] of columns) values[this.done] = outcomes[at++];
    this.first ??= first;
    if (this.moments && moments) mergeMoments(this.moments, moments);
    this.moments ??= moments;
  }
}
