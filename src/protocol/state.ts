import type { Progress, RunView } from '../results/series';
import type { LiveView } from './live';

/** What the panel shows. `name` is the scenario's file, as the user knows it. */
export type PanelState =
  | { status: 'empty' }
  /** `view` is the run so far. `scan` marks a data file that is scanned with no scenario. */
  | { status: 'running'; name: string; scan?: boolean; progress?: Progress; view?: RunView }
  /** A run is stale once its file or data has changed. `savedAt`, in ISO 8601, marks a reopened run. */
  | { status: 'done' | 'stale'; name: string; scan?: boolean; view: RunView; savedAt?: string }
  /** `view` is what had been done by then. */
  | { status: 'cancelled'; name: string; view?: RunView }
  | { status: 'failed'; name: string; failures: Failure[] }
  | { status: 'live'; name: string; live: LiveView }
  | { status: 'compare'; before: ComparedRun; after: ComparedRun };

export interface Failure {
  message: string;
  /** Counts from 1. */
  place?: { file: string; line: number; column: number };
}

export interface ComparedRun {
  /** ISO 8601. */
  savedAt: string;
  /** The scenario as it ran. */
  text: string;
  /** The Driftlab version that ran it. */
  version?: string;
  dataDigest?: string;
  view: RunView;
}
