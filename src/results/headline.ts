import { DEFAULT_BUDGET } from '../core/budget';
import {
  AT_ONCE,
  countOf,
  formatPair,
  formatEstimate,
  formatNumber,
  formatShare,
  formatSteps,
  formatTime,
} from './format';
import type { VariantResult } from './result';
import { leadingDetector, sumOf, type Tone } from './verdict';

export { runVerdict, verdict, type Tone } from './verdict';

export interface Figure {
  label: string;
  value: string;
  detail?: string;
  tone: Tone;
  /** The part of the scenario that produced it. */
  path: (string | number)[];
}

/** The few figures that answer: was it caught, how late, how many false alarms, and what did it cost? */
export function headline(variant: VariantResult): Figure[] {
  return [...detectionFigures(variant), ...alarmFigures(variant), ...costFigures(variant)];
}

function detectionFigures(variant: VariantResult): Figure[] {
  const leading = leadingDetector(variant);
  if (leading === undefined) return [];
  const [name, { delay, missed, chance, delay90 }] = leading;
  const { stepMs, changes } = variant;
  const path = ['detectors', name];
  const byChance = chance?.verdict === 'no-better';
  const oftenByChance = chance !== undefined && chance.delay.n > 0 && (byChance || chance.missed.mean! < 0.5);
  // The bound is for a detector that keeps to the budget; a noisier one can look quicker.
  const alarmsTooOften = variant.totalBudget === undefined && (variant.totalAchieved ?? Infinity) < DEFAULT_BUDGET / 2;
  const delayNotes = [
    oftenByChance && `${formatSteps(chance.delay.mean, stepMs)} with no drift`,
    !byChance && delay90 !== null && delay.n >= 10 && `9 in 10 within ${formatSteps(delay90, stepMs)}`,
    !byChance &&
      !alarmsTooOften &&
      changes[0]?.bound !== undefined &&
      `information bound about ${formatSteps(changes[0].bound, stepMs)}`,
  ];
  return [
    {
      label: 'Caught',
      value: formatShare(1 - missed.mean!),
      detail: chance && `${formatShare(1 - chance.missed.mean!)} with no drift`,
      tone: byChance || missed.mean! > 0.5 ? 'bad' : missed.mean! > 0.2 ? 'neutral' : 'good',
      path,
    },
    {
      label: 'Delay',
      value: formatSteps(delay.mean, stepMs),
      detail: delayNotes.filter(Boolean).join('; ') || undefined,
      tone: byChance ? 'bad' : 'neutral',
      path,
    },
  ];
}

function alarmFigures(variant: VariantResult): Figure[] {
  const { stepMs, totalBudget, totalAchieved, detectors } = variant;
  const [alarms, falseAlarms] = [sumOf(variant, 'alarms'), sumOf(variant, 'falseAlarms')];
  if (alarms === undefined) return [];
  const budget = totalBudget === undefined ? undefined : `budget one in ${formatSteps(totalBudget, stepMs)}`;
  if (falseAlarms === undefined) {
    const expected =
      totalBudget === undefined
        ? undefined
        : `${formatNumber(variant.steps / totalBudget, 2)} expected by chance; ${budget}`;
    const count: Figure = {
      label: 'Alarms',
      value: formatNumber(alarms),
      detail: expected,
      tone: 'neutral',
      path: ['detectors'],
    };
    return [count, ...firstAlarmFigures(variant)];
  }
  const quiet = Object.values(detectors)[0].quietSteps;
  const rate = totalAchieved ? `one in ${formatSteps(totalAchieved, stepMs)}` : `none in ${formatSteps(quiet, stepMs)}`;
  const histories = variant.source === 'data' ? 1 : variant.replicates;
  const allowed = totalBudget === undefined ? 1 : quiet / histories / totalBudget;
  // Over the budget by more than three standard errors of a Poisson count.
  const over = falseAlarms > allowed + (totalBudget === undefined ? 0 : 3 * Math.sqrt(allowed / histories));
  return [
    {
      label: 'False alarms a run',
      value: formatNumber(falseAlarms, 2),
      detail: [rate, budget].filter(Boolean).join('; '),
      tone: over ? 'bad' : 'good',
      path: ['detectors'],
    },
  ];
}

function firstAlarmFigures({ events }: VariantResult): Figure[] {
  const alarm = events.find((event) => event.kind === 'alarm');
  if (alarm === undefined) return [];
  const { step, time, detector, metric, aspect, before, after, changeStep, changeTime } = alarm;
  const path = ['detectors', detector];
  return [
    {
      label: 'First alarm',
      value: time ? formatTime(time) : `row ${step}`,
      detail: time ? `row ${step}, ${detector}` : detector,
      tone: 'neutral',
      path,
    },
    {
      label: `Change in ${aspect}`,
      value: formatPair(before, after).join(' → '),
      detail: `${metric}, since ${changeTime ? formatTime(changeTime) : `row ${changeStep}`}`,
      tone: 'neutral',
      path,
    },
  ];
}

function costFigures({ source, summary, stepMs, money }: VariantResult): Figure[] {
  if (source !== 'environment') return [];
  const { reward, regret, regretAfterChange, guardrailRegret, fallbacks, fallbackShare, recovery, unrecovered } =
    summary;
  const parts = [
    regretAfterChange.n > 0 && `${formatNumber(regretAfterChange.mean)} after the change`,
    guardrailRegret.mean! > 0 && `${formatNumber(guardrailRegret.mean)} from guardrails`,
  ];
  const figures: Figure[] = [
    {
      label: 'Reward a step',
      value: formatEstimate(reward),
      detail: `of a possible ${formatNumber(summary.bestReward.mean)}`,
      tone: 'neutral',
      path: ['policy'],
    },
    {
      label: 'Regret',
      value: formatNumber(regret.mean),
      detail: parts.filter(Boolean).join('; ') || undefined,
      tone: 'neutral',
      path: ['policy'],
    },
  ];
  if (fallbacks.mean! > 0) {
    const detail = `${formatShare(fallbackShare.mean)} of steps, earning ${formatNumber(summary.fallbackReward.mean)}`;
    const tone = fallbackShare.mean! > 0.25 ? 'bad' : 'neutral';
    figures.push({ label: 'Fallbacks a run', value: formatNumber(fallbacks.mean), detail, tone, path: ['onAlarm'] });
  }
  if (unrecovered.n > 0) {
    const mostlyNever = unrecovered.mean! > 0.5;
    const taken = recovery.mean === 0 ? AT_ONCE : formatSteps(recovery.mean, stepMs);
    figures.push({
      label: 'Recovery',
      value: mostlyNever ? (unrecovered.mean === 1 ? 'never' : 'mostly never') : taken,
      detail: unrecovered.mean === 1 ? 'to 90% of the best' : `${formatShare(1 - unrecovered.mean!)} of runs recover`,
      tone: mostlyNever ? 'bad' : 'neutral',
      path: ['drift'],
    });
  }
  if (money) {
    const { netPerYear, incidentsPerYear } = money;
    figures.push({
      label: 'Net a year',
      value: formatEstimate(netPerYear),
      detail: `against doing nothing, at ${countOf(incidentsPerYear, 'incident')}`,
      tone: netPerYear.low! > 0 ? 'good' : netPerYear.high! < 0 ? 'bad' : 'neutral',
      path: ['incidentsPerYear'],
    });
  }
  return figures;
}
