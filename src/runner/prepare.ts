import { NO_SURVEY } from '../core/replay/replay';
import type { PlannedVariant } from '../scenario/plan';
import { RUNGS } from '../results/comparison';
import type { DetectorNotes } from '../results/summarise';
import type { Calibrator, Session } from './calibrator';
import type { Job } from './job';

/** A variant with its data surveyed, its series studied and its thresholds found. */
export interface Prepared {
  job: Job;
  notes: Record<string, DetectorNotes>;
}

export async function withSurvey(job: Job, { executor, signal }: Session): Promise<Job> {
  const { experiment } = job;
  if (experiment.data === undefined) return job;
  const needed = experiment.drift.length > 0 || Object.keys(experiment.data.rates).length > 0;
  const survey = needed ? await executor.run({ kind: 'survey', job }, { signal }) : NO_SURVEY;
  return { ...job, experiment: { ...experiment, survey } };
}

/** `job` has been through `withSurvey`. */
export async function prepare(
  job: Job,
  budgets: PlannedVariant['budgets'],
  calibrator: Calibrator,
  session: Session,
): Promise<Prepared> {
  const stated = new Map(Object.entries(budgets));
  const found = await Promise.all(
    Object.entries(job.experiment.detectors).map(async ([name, spec]) => {
      const { profiles, findings, thresholds, budget } = await calibrator.calibrate(
        job,
        name,
        stated.get(name),
        session,
      );
      const threshold = spec.threshold ?? thresholds![RUNGS.indexOf(1)];
      return {
        name,
        spec: { ...spec, threshold, profiles },
        notes: { ...(budget && { budget }), ...(findings && { findings }) },
      };
    }),
  );
  return {
    job: {
      ...job,
      experiment: { ...job.experiment, detectors: Object.fromEntries(found.map(({ name, spec }) => [name, spec])) },
    },
    notes: Object.fromEntries(found.map(({ name, notes }) => [name, notes])),
  };
}
