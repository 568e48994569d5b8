import * as z from 'zod';
import { DEFAULT_BUDGET } from '../budget';
import { metricName, steps, type ParamsOf, type Spec } from '../component';
import { Sample, type Detector, type DetectorContext, type DetectorDefinition } from '../detectors/detector';
import type { Column } from '../engine/columns';
import { columnsNamed } from '../engine/layout';
import type { AlarmEvent } from '../events';
import { LIMITS } from '../limits';
import { copyState, restoreState, type State } from '../state';
import { patientEvidence } from './patience';

export const metricParam = {
  metric: metricName().optional().describe('Metric to watch. By default `reward`, or the only metric.'),
};
export const metricsParam = {
  metrics: z.array(metricName()).min(1).optional().describe('Metrics to watch together. By default, all of them.'),
};

/** What every detector takes, and the watcher handles. */
export const watcherParams = {
  direction: z.enum(['up', 'down', 'both']).default('both').describe('Which way of moving raises an alarm.'),
  threshold: z
    .number()
    .nonnegative()
    .optional()
    .describe('Alarm when the evidence is above this. Instead of a budget.'),
  falseAlarmEvery: steps(10)
    .optional()
    .describe(
      'The budget: one false alarm in this many steps, on average. The threshold is calibrated to it. ' +
        `By default a share of the scenario’s budget, or else ${DEFAULT_BUDGET} steps.`,
    ),
  patience: steps()
    .max(LIMITS.patience)
    .default(1)
    .describe('Alarm only when steps over the threshold outnumber those under it by this many.'),
  by: z
    .literal('arm')
    .optional()
    .describe('Watch each arm apart, so that a policy’s switching is not taken for drift.'),
};

export type DetectorSpec = Spec &
  ParamsOf<typeof watcherParams & typeof metricParam & typeof metricsParam> & {
    /** What `study` found, by series. */
    profiles?: unknown[];
  };

export function metricsOf(spec: DetectorSpec): string[] {
  return spec.metrics ?? [spec.metric!];
}

/** The columns of each series that a detector watches apart. */
export function seriesOf(spec: DetectorSpec, columns: readonly Column[]): number[][] {
  const byMetric = metricsOf(spec).map((metric) => columnsNamed(columns, metric, spec.by === 'arm'));
  if (spec.metrics !== undefined && spec.by === undefined) return [byMetric.flat()];
  return byMetric[0].map((_, series) => byMetric.map((ofMetric) => ofMetric[series]));
}

/** The column that holds a rate's exposure, or −1. */
export function exposureOf(columns: readonly Column[], column: number): number {
  const { exposure } = columns[column];
  return exposure === undefined ? -1 : columns.findIndex(({ name }) => name === exposure);
}

export function contextOf(
  spec: DetectorSpec,
  columns: readonly Column[],
  watched: number[],
  series: number,
): DetectorContext {
  return {
    metrics: watched.map((column) => columns[column].name),
    direction: spec.direction,
    weighted: spec.metrics === undefined && columns[watched[0]].exposure !== undefined,
    profile: spec.profiles?.[series],
  };
}

/** How each series' detector begins. It is the same in every replicate, so one copy serves them all. */
const freshStates = new WeakMap<DetectorSpec, State[]>();

interface Series {
  detector: Detector;
  columns: readonly number[];
  exposure: number;
  levels: Float64Array;
  fresh: State;
}

/** One detector at work on all of its series: it skips missing values, and applies patience and the threshold. */
export class Watcher {
  readonly state: { skipped: number; parts: State[] };
  /** Set for calibration: instead of an alarm, each new highest evidence is reported and becomes the threshold. */
  onRecord?: (step: number, evidence: number) => void;
  private threshold: number;
  /** The evidence that last passed the threshold. As an argument of `cross`, it would be boxed at every step. */
  private crossed = NaN;
  private readonly series: Series[];
  private readonly sample: Sample;
  private readonly multivariate: boolean;
  private readonly patient: boolean;

  constructor(
    readonly name: string,
    private readonly spec: DetectorSpec,
    definition: DetectorDefinition,
    private readonly columns: readonly Column[],
    private readonly report: (alarm: AlarmEvent) => void,
  ) {
    this.threshold = spec.threshold ?? 0;
    this.multivariate = spec.metrics !== undefined;
    this.patient = spec.patience > 1;
    const fresh = freshStates.get(spec) ?? [];
    freshStates.set(spec, fresh);
    this.series = Array.from(seriesOf(spec, columns), (watched, index) => {
      const context = contextOf(spec, columns, watched, index);
      const exposure = context.weighted ? exposureOf(columns, watched[0]) : -1;
      const detector = definition.create(spec, context);
      fresh[index] ??= copyState(detector.state);
      return { detector, columns: watched, exposure, levels: new Float64Array(spec.patience), fresh: fresh[index] };
    });
    this.sample = new Sample(this.series[0].columns.length);
    this.state = { skipped: 0, parts: this.series.flatMap(({ detector, levels }) => [detector.state, levels]) };
  }

  /**
   * Writes each step's highest evidence into its row at `slot`; NaN when no series had a value.
   * `count` is 1 where there are several series.
   */
  observe(first: number, count: number, slip: number, rows: Float64Array, width: number, slot: number): void {
    const { sample, series: all, multivariate, patient } = this;
    sample.slip = slip;
    for (let s = 0; s < all.length; s++) {
      const series = all[s];
      const { detector, exposure } = series;
      const column = series.columns[0];
      for (let step = first, row = 0; step < first + count; step++, row += width) {
        const value = multivariate ? this.gather(series, rows, row) : rows[row + column];
        if (Number.isNaN(value)) {
          this.state.skipped += 1;
          if (s === 0) rows[row + slot] = NaN;
          continue;
        }
        sample.step = step;
        sample.value = value;
        if (exposure >= 0) sample.weight = rows[row + exposure];
        const evidence = detector.observe(sample);
        if (s === 0 || !(rows[row + slot] >= evidence)) rows[row + slot] = evidence;
        const held = patient ? patientEvidence(series.levels, evidence) : evidence;
        if (held > this.threshold) {
          this.crossed = held;
          this.cross(series, step);
        }
      }
    }
  }

  /** Forgets everything, as after a fallback. */
  reset(): void {
    for (const { detector, fresh, levels } of this.series) {
      restoreState(detector.state, fresh);
      levels.fill(0);
    }
  }

  /** Copies the series' metrics into the sample. Their sum is NaN when one is missing. */
  private gather({ columns }: Series, rows: Float64Array, row: number): number {
    let sum = 0;
    for (let i = 0; i < columns.length; i++) sum += this.sample.values[i] = rows[row + columns[i]];
    return sum;
  }

  private cross({ detector, columns, levels, fresh }: Series, step: number): void {
    if (this.onRecord !== undefined) {
      this.threshold = this.crossed;
      this.onRecord(step, this.crossed);
      return;
    }
    const finding = detector.explain();
    if (detector.restart) detector.restart();
    else restoreState(detector.state, fresh);
    levels.fill(0);
    const { name, series } = this.columns[columns[0]];
    this.report({
      kind: 'alarm',
      step,
      detector: this.name,
      metric: finding.moved?.[0] ?? name,
      ...(this.spec.by === 'arm' && { arm: series }),
      ...finding,
      changeStep: Math.min(step, finding.changeStep),
    });
  }
}
