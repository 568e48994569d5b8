import type { Progress, RunView } from '../results/series';
import type { Diagnostic } from '../scenario/diagnostic';
import type { Access } from '../sources/source';

/** A scenario's text, saved or not, and what it may reach. Plain data. */
export interface ScenarioInput {
  text: string;
  /** For messages, and the name of a scenario that has none. */
  file: string;
  access: Access;
}

export interface RunOptions {
  /** Run only the variants of this name. */
  variant?: string;
  /** False leaves out curves and traces, where nobody will draw them. The result is the same. */
  charts?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** The run so far, a few times a second, from the replicates that are done. */
  onPartial?(view: RunView): void;
}

/** A finished run. Plain data, fit for `structuredClone`. */
export interface Run extends RunView {
  /** The text that ran; for a scan, the scenario that it stands for. */
  text: string;
  file: string;
  /** By variant: the scenario with its overrides, defaults and calibrated thresholds filled in. */
  resolved: object[];
  /** By variant: each replicate's value of each result path; NaN where it has none. */
  outcomes: Record<string, Float64Array>[];
  /** A hash of the real data read, to tell whether it has changed since. */
  dataDigest?: string;
  /** By variant: a hash of all that it read beside the text, which is its data and its modules. */
  fileDigests: string[];
  /** Warnings on the scenario, and an error at each failed expectation. */
  diagnostics: Diagnostic[];
}

/** A window of one replicate. */
export interface TraceRequest {
  variant: number;
  /** The variant's label. It settles which is meant when the run was of some variants only. */
  label?: string;
  replicate: number;
  from: number;
  /** Excluded. */
  to: number;
}

/** The scenario or its data cannot be run as it is. */
export class InvalidScenario extends Error {
  constructor(readonly diagnostics: Diagnostic[]) {
    super(diagnostics.find(({ severity }) => severity === 'error')?.message);
  }
}
