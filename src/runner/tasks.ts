import type { Baseline } from '../core/baseline/fit';
import { bootstrapSource } from '../core/calibration/bootstrap-source';
import { recordMaxima, type Records } from '../core/calibration/records';
import { study, type Study } from '../core/calibration/study';
import type { Experiment, Supplies } from '../core/engine/experiment';
import { runBatch, type Batch, type BatchRequest } from '../core/recording/replicates';
import { recordWindow, type WindowRequest } from '../core/recording/window';
import type { Survey } from '../core/replay/replay';
import type { ReplayLayout } from '../core/replay/replay-layout';
import { surveyData } from '../core/replay/survey';
import type { Spool } from '../sources/source';
import { openTable } from '../sources/spool';

/** An experiment with all that a worker needs to run it. Plain data. */
export interface Job {
  experiment: Experiment;
  spool?: Spool;
}

/** The work that can be handed to a worker: each kind's input and its result. */
export interface Tasks {
  survey: [{ job: Job }, Survey];
  study: [{ job: Job; budgets: number[] }, Study];
  records: [{ job: Job; baseline?: Baseline; first: number; count: number }, Records[]];
  batch: [{ job: Job; request: BatchRequest }, Batch];
  window: [{ job: Job; request: WindowRequest }, ReturnType<typeof recordWindow>];
}

export type TaskKind = keyof Tasks;
export type Task<Kind extends TaskKind = TaskKind> = { kind: Kind } & Tasks[Kind][0];
export type ResultOf<Kind extends TaskKind> = Tasks[Kind][1];
export type OnProgress = (share: number) => void;

const HANDLERS: {
  [Kind in TaskKind]: (input: Tasks[Kind][0], supplies: Supplies, onProgress?: OnProgress) => ResultOf<Kind>;
} = {
  survey: ({ job: { experiment } }, { table }) =>
    surveyData(table!, experiment.layout as ReplayLayout, experiment.data!),
  study: ({ job, budgets }, supplies) => study(job.experiment, supplies, budgets),
  records: ({ job: { experiment }, baseline, first, count }, supplies) =>
    recordMaxima(experiment, { ...supplies, source: baseline && bootstrapSource(experiment, baseline) }, first, count),
  batch: ({ job, request }, supplies, onProgress) => runBatch(job.experiment, supplies, request, onProgress),
  window: ({ job, request }, supplies) => recordWindow(job.experiment, supplies, request),
};

export function performTask<Kind extends TaskKind>(task: Task<Kind>, onProgress?: OnProgress): ResultOf<Kind> {
  const table = task.job.spool && openTable(task.job.spool);
  try {
    return HANDLERS[task.kind](task, { table }, onProgress);
  } finally {
    table?.close();
  }
}
