import { drillVerdict } from '../results/drill';
import { excludesZero } from '../results/estimate';
import {
  countOf,
  describeBudget,
  describeEvent,
  formatDifference,
  formatEstimate,
  formatNumber,
  formatResult,
  formatShare,
  formatSteps,
  formatTime,
} from '../results/format';
import { headline, runVerdict, verdict } from '../results/headline';
import { keyResults, resultAt, resultInfo } from '../results/paths';
import type { DetectorResult, RunResult, VariantResult } from '../results/result';
import { sweepPlot } from './sweep-plot';
import { printable, table } from './table';

const EVENTS_LISTED = 20;
const ARMS_LISTED = 12;
const VERDICTS_LISTED = 8;

/** A run's results for the terminal. `axes` are the results, or the swept path and a result, to plot a sweep by. */
export function report({ name, variants }: RunResult, axes?: string[]): string {
  const [first] = variants;
  const size = [
    variants.length > 1 && countOf(variants.length, 'variant'),
    countOf(first.steps, first.source === 'data' ? 'row' : 'step'),
    first.replicates > 1 && countOf(first.replicates, 'replicate'),
  ];
  const sections = [
    [`${name} (${size.filter(Boolean).join(', ')})`],
    ...(variants.length > 1 ? several(variants, axes) : single(first)),
    expectations(variants),
  ];
  return printable(
    sections
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join('\n'))
      .join('\n\n'),
  );
}

function single(variant: VariantResult): string[][] {
  const shares = Object.entries(variant.armShare)
    .sort(([, a], [, b]) => b.mean! - a.mean!)
    .slice(0, ARMS_LISTED);
  const guardrails = Object.entries(variant.guardrails).map(([name, { value, active }]) => [
    name,
    formatEstimate(value),
    formatShare(active.mean),
  ]);
  return [
    [verdict(variant).text],
    table(headline(variant).map(({ label, value, detail = '' }) => [label, value, detail])),
    detectors(variant),
    detectorNotes(variant),
    ranking(variant),
    guardrails.length > 0 ? table([['Guardrail', 'Value', 'Active'], ...guardrails]) : [],
    shares.length > 0
      ? [`  Arm shares: ${shares.map(([arm, { mean }]) => `${arm} ${formatShare(mean)}`).join(', ')}`]
      : [],
    money(variant),
    dataNotes(variant),
    variant.replicates === 1 ? events(variant) : [],
  ];
}

function detectors({ detectors: all, stepMs }: VariantResult): string[] {
  const entries = Object.entries(all);
  if (entries.length === 0) return [];
  const header = [
    'Detector',
    'Threshold',
    'Alarms',
    'False alarms',
    'Delay',
    'Missed',
    'Without drift',
    'Precision',
    'Recall',
  ];
  const rows = entries.map(([name, { threshold, alarms, falseAlarms, delay, missed, chance, precision, recall }]) => {
    return [
      name,
      formatNumber(threshold, 4),
      formatEstimate(alarms),
      formatEstimate(falseAlarms),
      formatEstimate(delay, 'steps', stepMs),
      formatShare(missed.mean),
      chance ? withoutDrift(chance, stepMs) : '–',
      formatShare(precision),
      formatShare(recall),
    ];
  });
  return filledTable(header, rows);
}

/** Without the columns that no row has a value in. */
function filledTable(header: string[], rows: string[][]): string[] {
  const filled = header.map((_, column) => rows.some((cells) => cells[column] !== '–'));
  return table([header, ...rows].map((row) => row.filter((_, column) => filled[column])));
}

function withoutDrift({ delay, missed, verdict }: NonNullable<DetectorResult['chance']>, stepMs?: number): string {
  const alarms =
    delay.n === 0
      ? 'no alarm'
      : missed.mean! > 0.9
        ? `an alarm ${formatShare(1 - missed.mean!)} of the time`
        : `${formatEstimate(delay, 'steps', stepMs)}, ${formatShare(missed.mean)} missed`;
  return verdict === 'no-better' ? `${alarms}: no better than chance` : alarms;
}

function detectorNotes({ detectors: all, stepMs }: VariantResult): string[] {
  return Object.entries(all).flatMap(([name, { budget, achieved, quietSteps, findings = {}, skipped }]) => {
    const got = achieved ? `one in ${formatSteps(achieved, stepMs)}` : `none in ${formatSteps(quietSteps, stepMs)}`;
    return [
      ...(budget
        ? [`  ${name}: ${describeBudget(budget, stepMs)}${quietSteps > 0 ? `; this run had ${got}` : ''}.`]
        : []),
      ...Object.entries(findings).flatMap(([metric, phrases]) =>
        phrases.length > 0 ? [`  ${metric}: ${phrases.join('; ')}.`] : [],
      ),
      ...(skipped > 0 ? [`  ${name}: skipped ${countOf(skipped, 'missing value')}.`] : []),
    ];
  });
}

function ranking({ comparison, stepMs }: VariantResult): string[] {
  if (comparison === undefined) return [];
  const rows = comparison.ranking.map(({ rank, name, chargedDelay, missed, falseAlarms }) => [
    `${rank}. ${name}`,
    formatEstimate(chargedDelay, 'steps', stepMs),
    formatShare(missed.mean),
    formatEstimate(falseAlarms),
  ]);
  return table([
    [
      `At one false alarm in ${formatSteps(comparison.falseAlarmEvery, stepMs)}`,
      'Delay, charging misses',
      'Missed',
      'False alarms',
    ],
    ...rows,
  ]);
}

function money(variant: VariantResult): string[] {
  if (variant.money === undefined) return [];
  const paths = ['savedPerIncident', 'costPerFalseAlarm', 'falseAlarmsPerYear', 'netPerYear'].map(
    (key) => `money.${key}`,
  );
  return table([
    [`Against doing nothing (${variant.label})`, ''],
    ...paths.map((path) => [resultInfo(path).label, formatEstimate(resultAt(variant, path))]),
  ]);
}

function dataNotes({ data, lags = {}, stepMs }: VariantResult): string[] {
  if (data === undefined) return [];
  const empty = Object.values(data.missing).reduce((sum, count) => sum + count, 0);
  const facts = [
    data.from && `${formatTime(data.from)} to ${formatTime(data.to!)} UTC`,
    data.gaps > 0 && countOf(data.gaps, 'gap'),
    data.repeatedTimes > 0 && countOf(data.repeatedTimes, 'repeated time'),
    empty > 0 && countOf(empty, 'empty cell'),
    ...Object.entries(lags).map(([rate, lag]) => lag > 0 && `${rate} lags by ${formatSteps(lag, stepMs)}`),
  ].filter(Boolean);
  return [...(facts.length > 0 ? [`  Data: ${facts.join(', ')}.`] : []), ...data.notes.map((note) => `  ${note}`)];
}

function events({ events: all, eventCounts, source }: VariantResult): string[] {
  const count = Object.values(eventCounts).reduce((sum, each) => sum + each, 0);
  const rows = all
    .slice(0, EVENTS_LISTED)
    .map((event) => [
      `${source === 'data' ? 'row' : 'step'} ${event.step}`,
      ...(event.time ? [formatTime(event.time)] : []),
      describeEvent(event),
    ]);
  return [
    ...table(rows),
    ...(count > rows.length ? [`  … and ${formatNumber(count - rows.length)} more; --json lists them.`] : []),
  ];
}

function several(variants: readonly VariantResult[], axes?: string[]): string[][] {
  const infos = keyResults(variants);
  const header = ['Variant', ...infos.map(({ label }) => label)];
  const plot = sweepPlot(
    variants,
    axes,
    infos.map(({ path }) => path),
  );
  const standing = { frontier: plot?.best, tie: 'tie', dominated: '' };
  const values = variants.map((variant) => [
    variant.label,
    ...infos.map(
      (info) => formatResult(resultAt(variant, info.path), info, variant.stepMs) + chanceMark(variant, info.path),
    ),
    standing[plot?.standings?.get(variant) ?? 'dominated']!,
  ]);
  const differences = variants.flatMap(({ label, differences: paired, stepMs }) => {
    const cells = infos.map(({ path, unit }) => {
      const difference = paired && Object.hasOwn(paired.results, path) ? paired.results[path] : undefined;
      if (!difference?.n) return '–';
      return `${difference.mean! > 0 ? '+' : ''}${formatDifference(difference, unit, stepMs)}${excludesZero(difference) || difference.n === 1 ? '' : ' (tie)'}`;
    });
    return paired ? [[`${label} − ${paired.against}`, ...cells]] : [];
  });
  const few = variants.length <= VERDICTS_LISTED;
  return [
    [drillVerdict(variants) ?? runVerdict(variants) ?? []].flat(),
    few ? table(variants.map((variant) => [variant.label, verdict(variant).text])) : [],
    table([[...header, ''], ...values]),
    values.some((row) => row.some((cell) => cell.endsWith('*'))) ? ['  * no better than chance'] : [],
    filledTable(['Paired difference', ...header.slice(1)], differences),
    plot?.lines ?? [],
    ...(few ? [...variants.map(money), ranking(variants[0]), detectorNotes(variants[0])] : []),
    dataNotes(variants[0]),
  ];
}

function chanceMark({ detectors: all }: VariantResult, path: string): string {
  return Object.entries(all).some(
    ([name, { chance }]) => path === `detectors.${name}.delay` && chance?.verdict === 'no-better',
  )
    ? ' *'
    : '';
}

function expectations(variants: readonly VariantResult[]): string[] {
  const all = variants.flatMap((variant) => variant.expectations);
  return all.length === 0
    ? []
    : [`${all.filter(({ passed }) => passed).length} of ${countOf(all.length, 'expectation')} met.`];
}
