import { FocusState } from '../glr-focus';
import { HIGHEST_ORDER } from './autoregression';
import { Line } from './line';
import { Slope } from './slope';
import { Totals } from './totals';
import { ScoreTable } from './score-table';

/** The baseline is refitted as it grows to this many observations, and then stays. A power of two. */
export const KEPT = 2048;

/** What `auto` knows of the stretch since its last alarm. One shape serves every kind of data. */
export class Memory {
  /** The latest `KEPT` observations: the one numbered n from the stretch's start is at n mod `KEPT`. */
  readonly steps = new Float64Array(KEPT);
  /** In the metric's units, without seasons. */
  readonly values = new Float64Array(KEPT);
  readonly weights = new Float64Array(KEPT);
  /** What is tested: a prediction's error, or a rate. */
  readonly inputs = new Float64Array(KEPT);
  /** What brings a measurement's error to a common size, given its weight and the season. */
  readonly scales = new Float64Array(KEPT);
  /** The part of a measurement's input that its seasons would give at twice their size. */
  readonly swings = new Float64Array(KEPT);
  count = 0;
  /** The count at which the baseline is fitted next, and whether it has been yet. */
  nextFit = 0;
  fitted = false;
  /** The mean of `values` at the last fit. */
  baseline = 0;
  /** Whether the latest observation was beyond the clip. */
  extreme = false;
  /** Page's sums of the latest scores, up and down, which show when a search cannot wait. */
  rising = 0;
  falling = 0;
  evidence = 0;
  /** The observations between searches while evidence is high: a power of two. */
  pace = 1;
  readonly totals = new Totals();
  readonly slope = new Slope();
  readonly level = new FocusState();

  // Of measurements.
  readonly spread = new FocusState();
  readonly table = new ScoreTable();
  /** The latest values with outliers pulled in, then as they came, newest first. */
  readonly lags = new Float64Array(HIGHEST_ORDER);
  readonly rawLags = new Float64Array(HIGHEST_ORDER);
  lagsSeen = 0;
  /** The trend of the errors, where the level has one. */
  readonly line = new Line();
  outlierLimit = 0;
  expectedSpread = 0;
  /** Whether the seasons' size is in doubt, as after a change, and the share by which it has grown. */
  resizing = false;
  growth = 0;
  shortfall = 0;
  blockSum = 0;
  blockSquares = 0;

  // Of counts.
  dispersion = 0;

  /** The middle of the inputs at the last fit. */
  centre = 0;
}

/** The mean and standard deviation of the observations numbered `from` to `to` − 1, as far as they are still kept. */
export function summarise(
  memory: Memory,
  series: Float64Array,
  from: number,
  to: number,
): { mean: number; sd: number } {
  const first = Math.max(0, from, memory.count - KEPT);
  const origin = series[first % KEPT];
  let total = 0;
  let sum = 0;
  let squares = 0;
  for (let n = first; n < to; n++) {
    const weight = memory.weights[n % KEPT];
    const offset = series[n % KEPT] - origin;
    total += weight;
    sum += weight * offset;
    squares += weight * offset * offset;
  }
  if (total === 0) return { mean: memory.baseline, sd: 0 };
  const variance = Math.max(0, squares / total - (sum / total) ** 2);
  return { mean: origin + sum / total, sd: Math.sqrt((variance * (to - first)) / Math.max(1, to - first - 1)) };
}
