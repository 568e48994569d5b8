import type { Experiment } from '../core/engine/experiment';
import type { Path } from '../core/problem';
import type { ModuleKind } from '../scenario/inspector';
import type { Spool } from '../sources/source';

/** An experiment with all that a worker needs to run it. Plain data. */
export interface Job {
  experiment: Experiment;
  spool?: Spool;
  /** The user's own components, by their `path`. `at` is a place in the scenario that names one. */
  modules?: Record<string, { file: string; kind: ModuleKind; at: Path; digest: string }>;
}
