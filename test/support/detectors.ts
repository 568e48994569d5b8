import assert from 'node:assert/strict';
import * as z from 'zod';
import { Sample, type Detector, type DetectorDefinition, type Direction } from '../../src/core/detectors/detector';
import type { Finding } from '../../src/core/events';
import { copyState, restoreState } from '../../src/core/state';

/** One metric's value, or those of the metrics a, b, c and so on. */
export type Row = number | number[];

export interface Settings {
  threshold: number;
  direction?: Direction;
  /** The exposure at each step, which makes the metric a rate. */
  weights?: number[];
  [param: string]: unknown;
}

export type Alarm = Finding & { step: number };

export function series<T extends Row>(length: number, valueAt: (step: number) => T): T[] {
  return Array.from({ length }, (_, step) => valueAt(step));
}

/** A detector that is fed row by row and restarts after each alarm. */
export class Bench {
  private readonly detector: Detector;
  private readonly fresh: object;
  private readonly sample: Sample;

  constructor(
    definition: DetectorDefinition,
    private readonly settings: Settings,
    width: number,
  ) {
    const { direction = 'both', weights } = settings;
    const metrics = [...'abcdefghij'].slice(0, width);
    const params = z.object(definition.params).parse(settings);
    this.detector = definition.create(params, { metrics, direction, weighted: weights !== undefined });
    this.fresh = copyState(this.detector.state);
    this.sample = new Sample(width);
  }

  evidence(step: number, row: Row): number {
    const { sample } = this;
    sample.step = step;
    sample.weight = this.settings.weights?.[step] ?? 1;
    if (typeof row === 'number') sample.value = sample.values[0] = row;
    else sample.values.set(row);
    return this.detector.observe(sample);
  }

  alarm(step: number, row: Row): Alarm | undefined {
    if (this.evidence(step, row) <= this.settings.threshold) return undefined;
    const finding = this.detector.explain();
    restoreState(this.detector.state, this.fresh);
    return { ...finding, step };
  }
}

export function widthOf(row: Row): number {
  return typeof row === 'number' ? 1 : row.length;
}

export function alarms(definition: DetectorDefinition, settings: Settings, rows: Row[]): Alarm[] {
  const bench = new Bench(definition, settings, widthOf(rows[0]));
  return rows.flatMap((row, step) => bench.alarm(step, row) ?? []);
}

export function alarmSteps(definition: DetectorDefinition, settings: Settings, rows: Row[]): number[] {
  return alarms(definition, settings, rows).map(({ step }) => step);
}

export function evidence(definition: DetectorDefinition, settings: Partial<Settings>, rows: Row[]): number[] {
  const bench = new Bench(definition, { ...settings, threshold: Infinity }, widthOf(rows[0]));
  return rows.map((row, step) => bench.evidence(step, row));
}

export function assertNear(actual: number, expected: number, tolerance: number, what = 'value'): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, not ${expected} ± ${tolerance}`);
}
