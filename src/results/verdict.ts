import { AT_ONCE, countOf, formatNumber, formatShare, formatSteps, formatTime } from './format';
import type { DetectorResult, Estimate, VariantResult } from './result';

export type Tone = 'good' | 'bad' | 'neutral';

/** The detector that speaks for the variant: the quickest of those that beat chance, or else the quickest. */
export function leadingDetector({ detectors }: VariantResult): [string, DetectorResult] | undefined {
  const isChance = ({ chance }: DetectorResult): number => Number(chance?.verdict === 'no-better');
  return Object.entries(detectors)
    .filter(([, { missed }]) => missed.n > 0)
    .sort(([, a], [, b]) => isChance(a) - isChance(b) || a.chargedDelay.mean! - b.chargedDelay.mean!)[0];
}

export function sumOf({ detectors }: VariantResult, key: 'alarms' | 'falseAlarms'): number | undefined {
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
  const when = summary.recovery.mean === 0 ? AT_ONCE : `in ${formatSteps(summary.recovery.mean, stepMs)}`;
  return `${earned}, and recovered from the drift by itself ${when}.`;
}

/** Which bandit does best, where the variants face the same world and so can be ranked. */
export function runVerdict(variants: readonly VariantResult[]): string | undefined {
  const possible = ({ summary }: VariantResult): number => summary.bestReward?.mean ?? NaN;
  const alike = variants.every(
    (variant) => variant.steps === variants[0].steps && Math.abs(possible(variant) / possible(variants[0]) - 1) < 1e-9,
  );
  if (variants.length < 2 || !alike) return undefined;
  const regret = ({ summary }: VariantResult): Estimate => summary.regret;
  const [best, ...others] = variants.toSorted((a, b) => regret(a).mean! - regret(b).mean!);
  const half = (variant: VariantResult): number => regret(variant).high! - regret(variant).mean!;
  const ties = others.filter(
    (other) => regret(other).mean! - regret(best).mean! <= Math.hypot(half(other), half(best)),
  );
  const beaten = others.slice(ties.length);
  if (beaten.length === 0) return 'No variant has clearly less regret than the others.';
  const tied = ties.length === 0 ? '' : ` (tied with ${ties.length === 1 ? ties[0].label : `${ties.length} others`})`;
  const against = [...new Set([beaten[0], beaten.at(-1)!])].map(
    (other) => `${formatNumber(regret(other).mean)} for ${other.label}`,
  );
  return `The least regret is ${formatNumber(regret(best).mean)}, for ${best.label}${tied}, against ${against.join(' and ')}.`;
}
