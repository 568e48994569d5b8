import { describeDuration } from '../core/duration';
import { warmupOf } from '../core/detectors/warmup';
import { informationBound, previewDrift } from '../core/drift/preview';
import { MODULE_TYPE, stepCost, withoutChange, type Experiment } from '../core/engine/experiment';
import { Simulation } from '../core/engine/simulation';
import { DEFAULT_BUDGET } from '../core/budget';
import { warning, type Problem } from '../core/problem';
import type { PlannedVariant } from './plan';

/** In `stepCost` units: a few milliseconds. */
const TRIAL_WORK = 50_000;
const TRIAL_STEPS = 4000;
/** Fewer steps between false alarms than this is alarming constantly. */
const CONSTANT = 200;
const FEWEST_ALARMS = 5;

/** `brief` is the figure alone, for where there is no room for the message. */
export type Remark = Problem & { brief?: string };

function stepsText(steps: number, { stepMs }: Experiment): string {
  const rounded = Math.round(Number(steps.toPrecision(steps < 100 ? 2 : 3)));
  return stepMs === undefined ? `${rounded} ${rounded === 1 ? 'step' : 'steps'}` : describeDuration(steps * stepMs);
}

/** For each drift of a simulation, how soon any detector could catch it: a remark, or a warning if the run ends first. */
export function boundRemarks({ experiment, budget }: PlannedVariant): Remark[] {
  if (experiment.data !== undefined) return [];
  return previewDrift(experiment).flatMap((preview, index): Remark[] => {
    const bound = informationBound(experiment, preview, budget);
    const left = Math.min(experiment.steps - preview.at, experiment.drift[index].for ?? Infinity);
    if (bound === undefined || left <= 0) return [];
    const path = ['drift', index, 'at'];
    const needs = `Any detector needs about ${stepsText(bound, experiment)} to catch this, at one false alarm in ${stepsText(budget, experiment)}`;
    const brief = stepsText(bound, experiment);
    const remark: Remark = { code: 'information-bound', severity: 'info', path, message: `${needs}.`, brief };
    if (bound <= left || Object.keys(experiment.detectors).length === 0) return [remark];
    const cure = `Lengthen the ${experiment.drift[index].for === left ? 'drift' : 'run'}, or expect misses.`;
    return [
      remark,
      warning('run-too-short', path, `${needs}, and it lasts only ${stepsText(left, experiment)}. ${cure}`),
    ];
  });
}

/** Tries each typed threshold on a short simulation with no drift. */
export function constantAlarms({ experiment }: PlannedVariant): Problem[] {
  const typed = Object.entries(experiment.detectors).filter(
    ([, { threshold, type }]) => threshold !== undefined && type !== MODULE_TYPE,
  );
  const ownCode = [experiment.environment, experiment.policy].some((spec) => spec?.type === MODULE_TYPE);
  if (typed.length === 0 || experiment.data !== undefined || ownCode) return [];
  const trial = { ...withoutChange(experiment), detectors: Object.fromEntries(typed) };
  const steps = Math.floor(Math.min(TRIAL_STEPS, TRIAL_WORK / stepCost(trial)));
  if (steps < 5 * CONSTANT) return [];
  const alarms = new Map<string, number>();
  const simulation = new Simulation(trial, {}, 0);
  simulation.onEvent = (event) =>
    event.kind === 'alarm' && alarms.set(event.detector, (alarms.get(event.detector) ?? 0) + 1);
  simulation.advance(steps);
  return [...alarms].flatMap(([name, count]) => {
    // It cannot alarm while it warms up, as it does again after each alarm.
    const armed = steps / count - warmupOf(experiment.detectors[name]);
    if (count < FEWEST_ALARMS || armed >= CONSTANT) return [];
    const message =
      `With no drift at all, this threshold alarms about every ${stepsText(steps / count, experiment)}. ` +
      `Raise it, or write "falseAlarmEvery: ${DEFAULT_BUDGET}" in its place and let Driftlab find it.`;
    return [warning('constant-alarms', ['detectors', name, 'threshold'], message)];
  });
}
