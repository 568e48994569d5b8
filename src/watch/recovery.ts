import type { Column } from '../core/engine/columns';
import type { AlarmEvent } from '../core/events';
import type { History } from './history';
import { atLatestLevel, fitReference, noiseOf, type Noise, type Point } from './reference';

/** Steps from `from` up to `to`. */
export interface Span {
  from: number;
  to: number;
}

/** "Back" is within this share of the change, within one standard deviation, and within the reach of chance. */
const NEAR = 1 / 4;
/** It is judged on enough steps for the change to be this many standard errors, so that luck cannot fake it. */
const CLARITY = 8;
const LEAST_STEPS = 5;
const RARE = { events: 4, mostSteps: 400 };
/** A change of this many standard deviations is plain at every step. */
const GLARING = 10;

/** A series that had no name of its own gets one when a second turns up, and stays the first of them. */
export function columnOf(columns: readonly Column[], name: string): number {
  const index = columns.findIndex((column) => column.role === 'metric' && column.name === name);
  return index >= 0 ? index : columns.findIndex((column) => column.metric === name);
}

/** Reads a point from a step of the history. */
type Reader = (row: Float64Array) => Point;

function pointsOf(history: History, { from, to }: Span, read: Reader): Point[] {
  return Array.from(history.rows(from, to), read).filter(({ value }) => !Number.isNaN(value));
}

/** A reader whose values are zero on average while healthy, and those healthy points. */
interface Centred {
  read: Reader;
  healthy: Point[];
}

function centred(history: History, healthy: Span, read: Reader, fallback: number): Centred {
  const points = atLatestLevel(pointsOf(history, healthy, read));
  const reference = points.length > 0 ? fitReference(points) : () => fallback;
  const centre = (point: Point): Point => ({ ...point, value: point.value - reference(point.time) });
  return { read: (row) => centre(read(row)), healthy: points.map(centre) };
}

/** The quantity whose mean moves when the alarm's aspect does. */
function readerFor(history: History, healthy: Span, alarm: AlarmEvent): Centred {
  const residual = (metric: string): Centred => {
    const column = columnOf(history.columns, metric);
    const { exposure } = history.columns[column];
    const weight = exposure === undefined ? -1 : columnOf(history.columns, exposure);
    const read: Reader = (row) => ({ time: row[0], value: row[column + 1], weight: weight < 0 ? 1 : row[weight + 1] });
    return centred(history, healthy, read, alarm.before);
  };
  const first = residual(alarm.metric);
  if (alarm.aspect === 'level') return first;
  const other = alarm.moved?.[1];
  const second = alarm.aspect === 'correlation' && other !== undefined ? residual(other) : undefined;
  const product: Reader = (row) => {
    const { time, value, weight } = first.read(row);
    return { time, value: second ? value * second.read(row).value : Math.abs(value) * Math.sqrt(weight), weight: 1 };
  };
  return centred(history, healthy, product, 0);
}

/**
 * Tells when a metric is back where it was before an alarm. The detector cannot: it starts over after each alarm and
 * takes the broken level for the new normal.
 */
export class Recovery {
  private readonly read: Reader;
  private readonly noise: Noise;
  private readonly healthyPoints: number;
  /** Running totals over the points since the change. */
  private readonly totals = [0];
  private readonly squares = [0];
  private readonly weights = [0];
  /** Of the differences between neighbours since the change: twice the variance, whatever the level does. */
  private jumps = { squares: 0, last: NaN };
  /** How many of those points led up to the alarm. */
  private toAlarm = 0;
  private next: number;

  constructor(
    private readonly history: History,
    private readonly healthy: Span,
    private readonly alarm: AlarmEvent,
  ) {
    const { read, healthy: points } = readerFor(history, healthy, alarm);
    this.read = read;
    this.noise = noiseOf(points);
    this.healthyPoints = Math.max(1, points.length);
    this.next = alarm.changeStep;
  }

  /** Reads on up to step `to`, and stops at the first step at which the metric is back, which it returns. */
  advance(to: number): number | undefined {
    for (const row of this.history.rows(this.next, to)) {
      const step = this.next++;
      const { value, weight } = this.read(row);
      if (Number.isNaN(value)) continue;
      this.totals.push(this.totals.at(-1)! + weight * value);
      this.squares.push(this.squares.at(-1)! + weight * value * value);
      this.jumps = { squares: this.jumps.squares + (weight * (value - this.jumps.last) ** 2 || 0), last: value };
      this.weights.push(this.weights.at(-1)! + weight);
      if (step <= this.alarm.step) this.toAlarm++;
      else if (this.isBack()) return step;
    }
    return undefined;
  }

  /** Whether a later alarm is the metric on its way back, and not past its old level or further from it. */
  explains(later: AlarmEvent): boolean {
    const alike = later.aspect === this.alarm.aspect;
    if (alike && later.direction === this.alarm.direction) return false;
    // A detector may take the return of a level for a change of spread, and the reverse.
    const gauge = alike ? this : new Recovery(this.history, this.healthy, later);
    const points = pointsOf(this.history, { from: later.changeStep, to: later.step + 1 }, gauge.read);
    const weight = points.reduce((sum, point) => sum + point.weight, 0);
    const offset = points.reduce((sum, point) => sum + point.weight * point.value, 0) / weight;
    const chance = 4 * gauge.standardError(points.length);
    if (!alike) return Math.abs(offset) <= chance;
    const change = this.mean(0, this.toAlarm);
    return -offset * Math.sign(change) <= Math.max(chance, this.tolerance(change, points.length));
  }

  private mean(from: number, to: number): number {
    return (this.totals[to] - this.totals[from]) / (this.weights[to] - this.weights[from]);
  }

  private standardError(points: number): number {
    return this.noise.longRunSd * Math.sqrt(1 / points + 1 / this.healthyPoints);
  }

  private tolerance(change: number, points: number): number {
    // The floor lets a metric with no noise come back in spite of rounding.
    return Math.min(
      NEAR * Math.abs(change),
      Math.max(Math.min(this.noise.sd, 2.5 * this.standardError(points)), 1e-6 * Math.abs(change)),
    );
  }

  private stepsToSee(change: number): number {
    // A broken metric may be noisier than the healthy one was.
    const sd = Math.max(this.noise.longRunSd, Math.sqrt(this.jumps.squares / (2 * this.weights.at(-1)!)));
    // Where events are rare, a few quiet steps say nothing: there must be time for some to happen.
    const rarity =
      change < GLARING * this.noise.sd ? Math.min(RARE.mostSteps, RARE.events * this.noise.skewness ** 2) : 0;
    return Math.max(rarity, ((CLARITY * sd) / change) ** 2 || 0);
  }

  /** Whether the points from `from` on lie around the old level, and do not just average out to it in wide swings. */
  private isNear(from: number, tolerance: number): boolean {
    const to = this.totals.length - 1;
    const meanSquare = (this.squares[to] - this.squares[from]) / (this.weights[to] - this.weights[from]);
    return Math.abs(this.mean(from, to)) <= tolerance && Math.sqrt(meanSquare) <= 2 * (this.noise.sd + tolerance);
  }

  /** Whether some stretch up to the newest point is long enough to tell the change, and shows none of it. */
  private isBack(): boolean {
    const count = this.totals.length - 1;
    for (let window = LEAST_STEPS; window <= count - this.toAlarm; window = Math.ceil(1.2 * window)) {
      const before = count - window;
      const measured = Math.abs(this.mean(0, before));
      // An alarm comes on a run of bad luck, so it overstates a change that few steps have measured.
      const change = Math.max(measured - 2 * this.standardError(before), measured / 2);
      if (window >= this.stepsToSee(change) && this.isNear(before, this.tolerance(change, window))) return true;
    }
    return false;
  }
}
