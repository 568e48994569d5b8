import type { Column } from '../engine/columns';
import { rowColumns, type Experiment } from '../engine/experiment';
import type { Recorder, Simulation } from '../engine/simulation';
import type { DriftEvent } from '../events';

const MOST_POINTS = 2000;
const FEWEST_POINTS = 200;
const MOST_VALUES = 400_000;
export const EVENTS_KEPT = 1000;

/** The row's columns, then each arm's share. */
export function chartColumns(experiment: Experiment): Column[] {
  return [...rowColumns(experiment), ...experiment.layout.arms.map((name): Column => ({ name, role: 'arm' }))];
}

export interface Recording {
  from: number;
  to: number;
  bucketSteps: number;
  time?: Float64Array;
  series: (Column & { mean: Float64Array; min: Float64Array; max: Float64Array })[];
  events: DriftEvent[];
  changes: { step: number; time?: string }[];
}

/** Keeps a window of one replicate as buckets, with the extremes of each so that spikes stay visible. */
export class Tracer implements Recorder {
  readonly takesBlocks = true;
  readonly recording: Recording;
  private readonly sums: Float64Array;
  private readonly counts: Float64Array;
  private readonly lows: Float64Array;
  private readonly highs: Float64Array;
  private readonly served: Float64Array;
  private bucket = 0;
  private bucketEnd: number;

  /** The window runs from the simulation's next step up to `to`. */
  constructor(
    private readonly simulation: Simulation,
    to: number,
  ) {
    const { step: from, experiment, row, bandit, changes } = simulation;
    const columns = chartColumns(experiment);
    const wanted = Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, MOST_VALUES / columns.length));
    const bucketSteps = Math.max(1, Math.ceil((to - from) / wanted));
    const blank = (): Float64Array => new Float64Array(Math.ceil((to - from) / bucketSteps)).fill(NaN);
    this.recording = {
      from,
      to,
      bucketSteps,
      time: Number.isNaN(simulation.timeOf(from)) ? undefined : blank(),
      series: columns.map((column) => ({ ...column, mean: blank(), min: blank(), max: blank() })),
      events: [],
      changes: changes
        .filter(({ step }) => step >= from && step < to)
        .slice(0, EVENTS_KEPT)
        .map(({ step }) => ({ step, time: simulation.isoTimeOf(step) })),
    };
    [this.sums, this.counts] = [new Float64Array(row.length), new Float64Array(row.length)];
    [this.lows, this.highs] = [
      new Float64Array(row.length).fill(Infinity),
      new Float64Array(row.length).fill(-Infinity),
    ];
    this.served = bandit?.state.served.slice() ?? new Float64Array(0);
    this.bucketEnd = Math.min(to, from + bucketSteps);
  }

  record(first: number, rows: Float64Array, count: number): void {
    const { sums, counts, lows, highs } = this;
    for (let step = first, at = 0; step < first + count; step++) {
      for (let column = 0; column < sums.length; column++) {
        const value = rows[at++];
        if (Number.isNaN(value)) continue;
        sums[column] += value;
        counts[column] += 1;
        if (value < lows[column]) lows[column] = value;
        if (value > highs[column]) highs[column] = value;
      }
      if (step + 1 === this.bucketEnd) this.closeBucket();
    }
  }

  note(event: DriftEvent): void {
    if (this.recording.events.length < EVENTS_KEPT) this.recording.events.push(event);
  }

  private closeBucket(): void {
    const { sums, counts, lows, highs, bucket, served, simulation } = this;
    const { series, time, from, to, bucketSteps } = this.recording;
    for (let column = 0; column < sums.length; column++) {
      if (counts[column] === 0) continue;
      series[column].mean[bucket] = sums[column] / counts[column];
      series[column].min[bucket] = lows[column];
      series[column].max[bucket] = highs[column];
      sums[column] = counts[column] = 0;
      lows[column] = Infinity;
      highs[column] = -Infinity;
    }
    if (simulation.bandit) {
      const now = simulation.bandit.state.served;
      let impressions = 0;
      for (let arm = 0; arm < now.length; arm++) impressions += now[arm] - served[arm];
      for (let arm = 0; arm < now.length; arm++) {
        const { mean, min, max } = series[sums.length + arm];
        mean[bucket] = min[bucket] = max[bucket] = (now[arm] - served[arm]) / impressions;
        served[arm] = now[arm];
      }
    }
    if (time) time[bucket] = simulation.timeOf(from + bucket * bucketSteps);
    this.bucket += 1;
    this.bucketEnd = Math.min(to, this.bucketEnd + bucketSteps);
  }
}
