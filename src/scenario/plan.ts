import type { Spec } from '../core/component';
import type { Experiment } from '../core/engine/experiment';
import type { Override } from './overrides';
import type { Scenario } from './schema';

/** A checked scenario, ready to run. Plain data. */
export interface Plan {
  name?: string;
  variants: PlannedVariant[];
}

export interface PlannedVariant {
  name: string;
  sweep: Record<string, unknown>;
  label: string;
  /** Its detectors that have a budget have no threshold yet. */
  experiment: Experiment;
  /** Steps per false alarm, for each detector without a threshold. */
  budgets: Record<string, number>;
  /** The budget by which to judge the variant as a whole: its detectors' together, or else the usual one. */
  budget: number;
  expect: Scenario['expect'];
  incidentsPerYear?: number;
  alerts: Spec[];
  /** With `asWritten`, they lead from a path in the experiment to its place in the text. */
  overrides: Override[];
}
