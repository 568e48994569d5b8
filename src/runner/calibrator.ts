import type { Records } from '../core/calibration/records';
import type { Study } from '../core/calibration/study';
import { effortFor, thresholdFor } from '../core/calibration/threshold';
import { detectors } from '../core/detectors';
import { MODULE_TYPE, stepCost, withoutChange, type Experiment } from '../core/engine/experiment';
import type { DetectorSpec } from '../core/monitor/watcher';
import { RUNGS } from '../results/comparison';
import type { Budget } from '../results/result';
import { keyOf, Recent, type DiskCache } from './cache';
import type { Executor } from './executor';
import { inOrder } from './in-order';
import type { Meter } from './meter';
import type { Job } from './job';

/** In `stepCost` units: about 30 ms. */
export const TASK_WORK = 600_000;

/** What one run's tasks share. */
export interface Session {
  executor: Executor;
  meter: Meter;
  signal: AbortSignal;
}

/** A detector made ready to run. Plain JSON. */
export interface Calibration extends Pick<Study, 'profiles' | 'findings'> {
  /** At each of the `RUNGS` of the budget. */
  thresholds?: number[];
  budget?: Budget;
}

/** The experiment as one detector's calibration sees it, so that nothing else that is edited makes it stale. */
function calmJob({ experiment, ...job }: Job, name: string): Job {
  const { threshold, falseAlarmEvery, ...spec } = experiment.detectors[name];
  const calm = { ...withoutChange(experiment), replicates: 1, detectors: { watched: spec as DetectorSpec } };
  return { ...job, experiment: { ...calm, data: calm.data && { ...calm.data, changes: undefined } } };
}

/** In `stepCost` units. */
export function calibrationWork(job: Job, name: string, budget: number | undefined): number {
  const { experiment } = calmJob(job, name);
  const byLaw =
    experiment.data && detectors.find(({ type }) => type === experiment.detectors.watched.type)?.thresholdFor;
  if (budget === undefined || byLaw) return 0;
  const { runs, horizon } = effortFor(budget, stepCost(experiment));
  return runs * horizon * stepCost(experiment);
}

/** Studies each detector's series and finds the threshold for its budget, once for each distinct case. */
export class Calibrator {
  private readonly known = new Recent<Calibration>(2000);
  /** By session, since cancelling one must not fail another. */
  private readonly underWay = new WeakMap<Session, Map<string, Promise<Calibration>>>();

  /** `build` tells this build's results on disk from those of another. */
  constructor(private readonly disk?: { cache: DiskCache<Calibration>; build: string }) {}

  async calibrate(job: Job, name: string, budget: number | undefined, session: Session): Promise<Calibration> {
    const calm = calmJob(job, name);
    const studies = detectors.find(({ type }) => type === calm.experiment.detectors.watched.type)?.study !== undefined;
    if (budget === undefined && !studies && calm.experiment.detectors.watched.type !== MODULE_TYPE) return {};
    const key = keyOf(calm, budget, this.disk?.build);
    const mine = this.underWay.get(session) ?? new Map<string, Promise<Calibration>>();
    this.underWay.set(session, mine);
    const work = calibrationWork(job, name, budget);
    if (mine.has(key)) session.meter.spare(work);
    else
      mine.set(
        key,
        this.recall(key, work, session, () => calibrate(calm, budget, session)),
      );
    return mine.get(key)!;
  }

  private async recall(
    key: string,
    work: number,
    { meter }: Session,
    find: () => Promise<Calibration>,
  ): Promise<Calibration> {
    const kept = this.known.get(key) ?? (work > 0 ? await this.disk?.cache.get(key) : undefined);
    if (kept) meter.spare(work);
    const calibration = kept ?? (await find());
    this.known.set(key, calibration);
    if (!kept && work > 0) await this.disk?.cache.set(key, calibration);
    return calibration;
  }
}

async function calibrate(
  job: Job,
  budget: number | undefined,
  { executor, meter, signal }: Session,
): Promise<Calibration> {
  const budgets = budget === undefined ? [] : RUNGS.map((rung) => rung * budget);
  const { profiles, findings, baseline, historySteps, ...byLaw } = await executor.run(
    { kind: 'study', job, budgets },
    { signal },
  );
  if (budget === undefined) return { profiles, findings };
  if (byLaw.thresholds) {
    const found: Budget = {
      falseAlarmEvery: budget,
      method: 'model',
      simulatedSteps: 0,
      historySteps,
      extrapolated: false,
    };
    return { profiles, findings, thresholds: byLaw.thresholds, budget: found };
  }

  const cost = stepCost(job.experiment);
  const { runs, horizon } = effortFor(budget, cost);
  const experiment: Experiment = {
    ...job.experiment,
    steps: horizon,
    seed: `${job.experiment.seed}/calibration`,
    detectors: { watched: { ...job.experiment.detectors.watched, profiles } },
  };
  const perTask = Math.ceil(TASK_WORK / (horizon * cost));
  const records: Records[] = [];
  const batches = inOrder(Math.ceil(runs / perTask), 2 * executor.capacity, (index) => {
    const first = index * perTask;
    return executor.run(
      { kind: 'records', job: { ...job, experiment }, baseline, first, count: Math.min(perTask, runs - first) },
      { signal },
    );
  });
  for await (const batch of batches) {
    records.push(...batch);
    meter.advance('calibrating', batch.length * horizon * cost);
  }
  return {
    profiles,
    findings,
    thresholds: budgets.map((steps) => thresholdFor(records, horizon, steps)),
    budget: {
      falseAlarmEvery: budget,
      method: baseline ? 'bootstrap' : 'simulation',
      simulatedSteps: runs * horizon,
      historySteps,
      extrapolated: budget > horizon,
    },
  };
}
