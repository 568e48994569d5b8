import * as z from 'zod';
import { auto } from '../../src/core/detectors/auto';
import { Sample, type DetectorDefinition, type Direction, type History } from '../../src/core/detectors/detector';
import { copyState, restoreState } from '../../src/core/state';
import type { Alarm } from './detectors';

export interface Settings extends Partial<Omit<History, 'values'>> {
  definition?: DetectorDefinition;
  budget?: number;
  threshold?: number;
  direction?: Direction;
  /** How many of the first values are studied: by default all, and 0 gives the detector no profile. */
  studied?: number;
}

/** Studies a series and then runs a detector over it, as a run on real data does. */
export function studyAndRun(series: ArrayLike<number>, settings: Settings = {}): { alarms: Alarm[]; found: string[] } {
  const { definition = auto as DetectorDefinition, budget = 10_000, direction = 'both' } = settings;
  const { studied = series.length, weights, slips, stepMs } = settings;
  const values = Float64Array.from(series);
  const params = z.object(definition.params).parse({});
  const history = { values: values.subarray(0, studied), weights: weights?.subarray(0, studied), slips, stepMs };
  // A profile reaches the workers as JSON.
  const profile = studied > 0 && JSON.parse(JSON.stringify(definition.study!(params, { ...history, firstStep: 0 })));
  const context = { metrics: ['value'], direction, weighted: weights !== undefined, profile: profile || undefined };
  const threshold = settings.threshold ?? definition.thresholdFor!(params, budget, context);
  const detector = definition.create(params, context);
  const fresh = copyState(detector.state);
  const sample = new Sample(1);
  const alarms: Alarm[] = [];
  values.forEach((value, step) => {
    if (Number.isNaN(value)) return;
    sample.step = step;
    sample.slip = slips?.[step] ?? 0;
    sample.value = value;
    sample.weight = weights?.[step] ?? 1;
    const evidence = detector.observe(sample);
    if (!(evidence >= 0 && evidence < Infinity)) throw new Error(`The evidence at step ${step} is ${evidence}.`);
    if (evidence <= threshold) return;
    alarms.push({ step, ...detector.explain() });
    if (detector.restart) detector.restart();
    else restoreState(detector.state, fresh);
  });
  return { alarms, found: profile ? definition.describe!(profile) : [] };
}
