import type { Baseline } from '../core/baseline/fit';
import { bootstrapSource } from '../core/calibration/bootstrap-source';
import { recordMaxima, type Records } from '../core/calibration/records';
import { study, type Study } from '../core/calibration/study';
import type { Spec } from '../core/component';
import type { Supplies } from '../core/engine/experiment';
import { runBatch, type Batch, type BatchRequest } from '../core/recording/replicates';
import { recordSteps, type Steps, type StepsRequest } from '../core/recording/steps';
import { recordWindow, type WindowRequest } from '../core/recording/window';
import type { Survey } from '../core/replay/replay';
import type { ReplayLayout } from '../core/replay/replay-layout';
import { surveyData } from '../core/replay/survey';
import type { ModuleFacts, ModuleKind } from '../scenario/inspector';
import type { Job } from './job';
import { suppliesFor } from './supplies';

/** The work that can be handed to a worker: each kind's input and its result. */
export interface Tasks {
  module: [{ file: string; moduleKind: ModuleKind; spec: Spec; stepMs?: number }, ModuleFacts & { digest: string }];
  survey: [{ job: Job }, Survey];
  study: [{ job: Job; budgets: number[] }, Study];
  records: [{ job: Job; baseline?: Baseline; first: number; count: number }, Records[]];
  batch: [{ job: Job; request: BatchRequest }, Batch];
  steps: [{ job: Job; request: StepsRequest }, Steps];
  window: [{ job: Job; request: WindowRequest }, ReturnType<typeof recordWindow>];
}

export type TaskKind = keyof Tasks;
export type Task<Kind extends TaskKind = TaskKind> = { kind: Kind } & Tasks[Kind][0];
export type ResultOf<Kind extends TaskKind> = Tasks[Kind][1];
export type OnProgress = (share: number) => void;

type JobKind = Exclude<TaskKind, 'module'>;

const HANDLERS: {
  [Kind in JobKind]: (input: Tasks[Kind][0], supplies: Supplies, onProgress?: OnProgress) => ResultOf<Kind>;
} = {
  survey: ({ job: { experiment } }, { table }) =>
    surveyData(table!, experiment.layout as ReplayLayout, experiment.data!),
  study: ({ job, budgets }, supplies) => study(job.experiment, supplies, budgets),
  records: ({ job: { experiment }, baseline, first, count }, supplies) =>
    recordMaxima(experiment, { ...supplies, source: baseline && bootstrapSource(experiment, baseline) }, first, count),
  batch: ({ job, request }, supplies, onProgress) => runBatch(job.experiment, supplies, request, onProgress),
  steps: ({ job, request }, supplies) => recordSteps(job.experiment, supplies, request),
  window: ({ job, request }, supplies) => recordWindow(job.experiment, supplies, request),
};

async function performJob<Kind extends JobKind>(task: Task<Kind>, onProgress?: OnProgress): Promise<ResultOf<Kind>> {
  const supplies = await suppliesFor(task.job);
  try {
    return HANDLERS[task.kind](task, supplies, onProgress);
  } catch (thrown) {
    throw supplies.blame(thrown);
  } finally {
    supplies.close();
  }
}

export async function performTask(task: Task, onProgress?: OnProgress): Promise<ResultOf<TaskKind>> {
  if (task.kind !== 'module') return performJob(task as Task<JobKind>, onProgress);
  const { file, moduleKind, spec, stepMs } = task as Task<'module'>;
  const { UserModule } = await import('./modules/user-module');
  return new UserModule(file, moduleKind, []).inspect(spec, stepMs);
}
