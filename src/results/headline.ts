import { countOf, formatEstimate, formatNumber, formatShare, formatSteps, formatTime } from './format';
import type { DetectorResult, VariantResult } from './result';

export type Tone = 'good' | 'bad' | 'neutral';

export interface Figure {
  label: string;
  value: string;
  detail?: string;
  tone: Tone;
  /** The part of the scenario that produced it. */
  path: (string | number)[];
}

/** The detector that speaks for the variant: the quickest of those that beat chance, or else the quickest. */
function leadingDetector({ detectors }: VariantResult): [string, DetectorResult] | undefined {
  const isChance = ({ chance }: DetectorResult): number => Number(chance?.verdict === 'no-better');
  return Object.entries(detectors)
    .filter(([, { missed }]) => missed.n > 0)
    .sort(([, a], [, b]) => isChance(a) - isChance(b) || a.chargedDelay.mean! - b.chargedDelay.mean!)[0];
}

function sumOf({ detectors }: VariantResult, key: 'alarms' | 'falseAlarms'): number | undefined {
  const known = Object.values(detectors).filter((detector) => detector[key].n > 0);
  return known.length === 0 ? undefined : known.reduce((sum, detector) => sum + detector[key].mean!, 0);
}

/** The answer in one sentence. */
export function verdict(variant: VariantResult): { text: string; tone: Tone } {
  const { stepMs, summary, replicates } = variant;
  const leading = leadingDetector(variant);
  if (leading === undefined) return { text: withoutScoredChange(variant), tone: 'neutral' };
  const [name, { delay, missed, chance }] = leading;
  const who = Object.keys(variant.detectors).length > 1 ? ` by ${name}` : '';
  if (missed.mean === 1) return { text: 'The drift was never caught.', tone: 'bad' };
  const after = formatSteps(delay.mean, stepMs);
  if (chance?.verdict === 'no-better') {
    const without =
      chance.delay.n > 0
        ? `, and ${formatSteps(chance.delay.mean, stepMs)} after the same point when nothing changes`
        : '';
    const text =
      missed.mean! > 0.5
        ? `The alarms are no better than chance: they follow ${formatShare(1 - missed.mean!)} of changes, and ring in ${formatShare(1 - chance.missed.mean!)} of runs when nothing changes.`
        : `The alarms are no better than chance: one comes ${after} after the change${without}.`;
    return { text, tone: 'bad' };
  }
  const often =
    missed.mean === 0 ? (replicates > 1 ? ' every time' : '') : ` ${formatShare(1 - missed.mean!)} of the time`;
  const unsure = chance?.verdict === 'unsure' ? ' There are too few replicates to tell that from chance.' : '';
  const stuck =
    summary.unrecovered.mean! > 0.5 && variant.source === 'environment' ? ' The reward mostly did not recover.' : '';
  const text = `The drift was caught${who}${often}, after ${after}${delay.n > 1 ? ' on average' : ''}.${unsure}${stuck}`;
  return { text, tone: missed.mean! > 0.5 ? 'bad' : unsure || stuck || missed.mean! > 0.2 ? 'neutral' : 'good' };
}

function withoutScoredChange(variant: VariantResult): string {
  const { summary, steps, stepMs, events, eventCounts, source, changes } = variant;
  const [alarms, falseAlarms] = [sumOf(variant, 'alarms'), sumOf(variant, 'falseAlarms')];
  if (falseAlarms !== undefined) {
    const raised =
      falseAlarms === 0 ? 'no alarm was raised' : `there were ${formatNumber(falseAlarms)} false alarms a run`;
    return `Nothing changes in these ${formatSteps(steps, stepMs)}, and ${raised}.`;
  }
  if (alarms !== undefined) {
    const first = events.find(({ kind }) => kind === 'alarm');
    if (first === undefined) return `No alarm in ${countOf(steps, 'row')}.`;
    const when = first.time === undefined ? '' : `, ${formatTime(first.time)}`;
    return `${countOf(alarms, 'alarm')} in ${countOf(steps, 'row')}${alarms > 1 ? ', the first' : ','} at row ${first.step}${when}.`;
  }
  if (source !== 'environment') {
    const breaches =
      Object.keys(variant.guardrails).length > 0 ? ` Guardrail breaches: ${eventCounts.breach ?? 0}.` : '';
    return `No detector is watching.${breaches || ' Add one under "detectors" to be told of drift.'}`;
  }
  const earned = `The policy earned ${formatNumber(summary.reward.mean)} a step`;
  if (changes.length === 0) return `${earned}.`;
  if (summary.unrecovered.mean! > 0.5) return `${earned}, and mostly did not recover from the drift.`;
  return `${earned}, and recovered from the drift by itself in ${formatSteps(summary.recovery.mean, stepMs)}.`;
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
  const delayNotes = [
    byChance && chance.delay.n > 0 && `${formatSteps(chance.delay.mean, stepMs)} without drift`,
    !byChance && delay90 !== null && delay.n >= 10 && `9 in 10 within ${formatSteps(delay90, stepMs)}`,
    changes[0]?.bound !== undefined && `information bound ${formatSteps(changes[0].bound, stepMs)}`,
  ];
  return [
    {
      label: 'Caught',
      value: formatShare(1 - missed.mean!),
      detail: chance && `${formatShare(1 - chance.missed.mean!)} alarm without drift`,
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
    return [{ label: 'Alarms', value: formatNumber(alarms), detail: expected, tone: 'neutral', path: ['detectors'] }];
  }
  const quiet = Object.values(detectors)[0].quietSteps;
  const rate = totalAchieved ? `one in ${formatSteps(totalAchieved, stepMs)}` : `none in ${formatSteps(quiet, stepMs)}`;
  const allowed = totalBudget === undefined ? 1 : quiet / variant.replicates / totalBudget;
  // Over the budget by more than three standard errors of a Poisson count.
  const over = falseAlarms > allowed + (totalBudget === undefined ? 0 : 3 * Math.sqrt(allowed / variant.replicates));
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

function costFigures({ source, summary, stepMs, money, steps }: VariantResult): Figure[] {
  if (source !== 'environment') return [];
  const { reward, regret, regretAfterChange, guardrailRegret, fallbacks, fallbackShare, recovery, unrecovered } =
    summary;
  const best = reward.mean! + regret.mean! / steps;
  const parts = [
    regretAfterChange.n > 0 && `${formatNumber(regretAfterChange.mean)} after the change`,
    guardrailRegret.mean! > 0 && `${formatNumber(guardrailRegret.mean)} from guardrails`,
  ];
  const figures: Figure[] = [
    {
      label: 'Reward a step',
      value: formatEstimate(reward),
      detail: `of a possible ${formatNumber(best)}`,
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
    figures.push({
      label: 'Recovery',
      value: mostlyNever ? (unrecovered.mean === 1 ? 'never' : 'mostly never') : formatSteps(recovery.mean, stepMs),
      detail: `${formatShare(1 - unrecovered.mean!)} of runs recover`,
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
