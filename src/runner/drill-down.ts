import type { Checkpoint } from '../core/engine/simulation';
import { checkpointSteps } from '../core/recording/replicates';
import type { Recording } from '../core/recording/tracer';
import type { Executor } from './executor';
import type { Job } from './job';

/** A window longer than so many checkpoints is cut from the overview, since it would be slow to simulate again. */
const LONGEST_WINDOW = 2;
const FEWEST_POINTS = 30;

/** Any window of one replicate, simulated again from the nearest checkpoint. */
export class DrillDown {
  constructor(
    private readonly job: Job,
    private readonly replicate: number,
    private checkpoints: Checkpoint[] = [],
    private overview?: Recording,
  ) {}

  async window(from: number, to: number, executor: Executor, signal?: AbortSignal): Promise<Recording> {
    const { job, replicate, overview } = this;
    const whole = from === 0 && to === job.experiment.steps;
    const long = to - from > LONGEST_WINDOW * checkpointSteps(job.experiment);
    if (overview && (whole || (long && to - from >= FEWEST_POINTS * overview.bucketSteps)))
      return cut(overview, from, to);
    const checkpoint = this.checkpoints.findLast(({ step }) => step <= from);
    const { recording, checkpoints } = await executor.run(
      { kind: 'window', job, request: { replicate, from, to, checkpoint } },
      { signal },
    );
    const last = this.checkpoints.at(-1)?.step ?? 0;
    this.checkpoints = [...this.checkpoints, ...checkpoints.filter(({ step }) => step > last)];
    if (whole) this.overview = recording;
    return recording;
  }
}

function cut(overview: Recording, wantedFrom: number, wantedTo: number): Recording {
  const { bucketSteps, time, series, events, changes } = overview;
  const [first, end] = [Math.floor(wantedFrom / bucketSteps), Math.ceil(wantedTo / bucketSteps)];
  const [from, to] = [first * bucketSteps, Math.min(overview.to, end * bucketSteps)];
  const inside = ({ step }: { step: number }): boolean => step >= from && step < to;
  return {
    from,
    to,
    bucketSteps,
    time: time?.slice(first, end),
    series: series.map((one) => ({
      ...one,
      mean: one.mean.slice(first, end),
      min: one.min.slice(first, end),
      max: one.max.slice(first, end),
    })),
    events: events.filter(inside),
    changes: changes.filter(inside),
  };
}
