import type { DriftEvent } from '../core/events';
import type { DataReport } from '../core/table';

export const FORMAT_VERSION = 1;

/** A mean over `n` replicates with its 95% interval. All are null when `n` is 0; one replicate gives no width. */
export interface Estimate {
  mean: number | null;
  low: number | null;
  high: number | null;
  n: number;
}

/** What `run --json` prints. It holds no wall-clock figure, so equal inputs give equal bytes. */
export interface RunResult {
  formatVersion: typeof FORMAT_VERSION;
  name: string;
  variants: VariantResult[];
}

export interface VariantResult {
  name: string;
  sweep: Record<string, unknown>;
  /** The name and the sweep's values: unique in a run. */
  label: string;
  source: 'environment' | 'stream' | 'data';
  seed: number | string;
  steps: number;
  replicates: number;
  stepMs?: number;
  /** `reward`, `regret`, `fallbacks` and so on, then the mean of each metric. One that does not apply has `n` 0. */
  summary: Record<string, Estimate>;
  armShare: Record<string, Estimate>;
  detectors: Record<string, DetectorResult>;
  guardrails: Record<string, GuardrailResult>;
  /** Expected false alarms from a fresh start, all detectors together. Absent unless all of them have a budget. */
  totalBudget?: number;
  /** Steps per false alarm in this run, all detectors together; null when there was none. */
  totalAchieved?: number | null;
  /** The true changes of the first replicate. */
  changes: Change[];
  /** Of the first replicate, capped. */
  events: DriftEvent[];
  /** Exact counts of the first replicate's events, by kind. */
  eventCounts: Record<string, number>;
  /** The replicate with the most regret or, without a bandit, the latest detection or most alarms. */
  worstReplicate: number;
  /** This variant less the one labelled `against`, replicate by replicate, by result path. */
  differences?: { against: string; results: Record<string, Estimate> };
  expectations: Expectation[];
  comparison?: Comparison;
  money?: Money;
  data?: DataReport;
  /** The mean lag of each of the data's `rates`, in steps, as stated or estimated. */
  lags?: Record<string, number>;
}

export interface Change {
  step: number;
  time?: string;
  /** ln(budget) / KL(after ‖ before): about the fewest steps in which any detector could catch it, where known. */
  bound?: number;
}

export interface DetectorResult {
  type: string;
  metrics: string[];
  threshold: number;
  alarms: Estimate;
  falseAlarms: Estimate;
  /** Steps from a change up to and including the first alarm, over the changes that were caught. */
  delay: Estimate;
  missed: Estimate;
  /** The delay with each miss charged the time that was left. */
  chargedDelay: Estimate;
  /** The delay within which 9 changes in 10 were caught; null when more than a tenth were missed. */
  delay90: number | null;
  /** The share of replicates with any false alarm. */
  falseAlarmShare: Estimate;
  /** Steps per false alarm in this run; null when there was none in `quietSteps`. */
  achieved: number | null;
  /** Steps before the first change, which stand behind `achieved`: over all replicates, but real rows count once. */
  quietSteps: number;
  /** Missing values skipped in the first replicate. */
  skipped: number;
  /** The same run without its drift, scored as if the drift had happened. */
  chance?: { delay: Estimate; missed: Estimate; verdict: 'better' | 'no-better' | 'unsure' };
  /** Present when the threshold came from a budget. */
  budget?: Budget;
  /** Against the known `changes` of real data. */
  precision?: number | null;
  recall?: number;
  /** What the detector found out about each series. */
  findings?: Record<string, string[]>;
}

export interface Budget {
  /** Steps per false alarm allowed to this detector. */
  falseAlarmEvery: number;
  /** Where the threshold came from: drift-free simulation, a bootstrap of the data, or the evidence's known law. */
  method: 'simulation' | 'bootstrap' | 'model';
  /** Steps simulated to find the threshold. */
  simulatedSteps: number;
  /** Rows of real history behind it. */
  historySteps?: number;
  /** The budget was too long to simulate, so the tail was extended. */
  extrapolated: boolean;
}

export interface GuardrailResult {
  type: string;
  /** The mean of what it limits. */
  value: Estimate;
  /** The share of steps on which it bound, or was breached. */
  active: Estimate;
}

export interface Expectation {
  path: string;
  min?: number;
  max?: number;
  measured: number | null;
  passed: boolean;
}

/** Several detectors on the same data at equal false-alarm budgets, with no response to their alarms. */
export interface Comparison {
  /** The budget at which `ranking` holds. */
  falseAlarmEvery: number;
  /** Quickest first, with the never-alarm and periodic baselines. Equal ranks are ties within the interval. */
  ranking: (OperatingPoint & { name: string; rank: number; baseline: boolean })[];
  /** Delay against false-alarm budget, by detector or baseline. */
  curves: Record<string, OperatingPoint[]>;
  /** The information bound at each budget; empty where it is unknown. */
  bound: { falseAlarmEvery: number; delay: number }[];
}

export interface OperatingPoint {
  falseAlarmEvery: number;
  chargedDelay: Estimate;
  missed: Estimate;
  falseAlarms: Estimate;
}

/** What `onAlarm` is worth against doing nothing, in the reward's units. */
export interface Money {
  incidentsPerYear: number;
  savedPerIncident: Estimate;
  costPerFalseAlarm: Estimate;
  falseAlarmsPerYear: Estimate;
  netPerYear: Estimate;
}
