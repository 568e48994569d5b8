import { countOf, formatNumber, formatResult } from '../results/format';
import { verdict } from '../results/headline';
import { keyResults, resultAt, resultInfo } from '../results/paths';
import type { VariantResult } from '../results/result';
import type { Range } from '../scenario/diagnostic';
import { BASE } from '../scenario/grid';
import { outline } from './outline';

/** A link above a line. A `result` leads to the whole of it. */
export interface Lens {
  range: Range;
  action: 'run' | 'calibrate' | 'watch' | 'result';
  title: string;
  variant?: string;
}

const FIGURES_SHOWN = 4;

/** `results` are the latest of each variant that has been run. */
export function lenses(text: string, results: readonly VariantResult[]): Lens[] {
  const { top, onData, uncalibrated, detectors, variants } = outline(text);
  if (top === undefined) return [];
  const named = (name: string): VariantResult[] => results.filter((result) => result.name === name);
  const result = (range: Range, title: string | undefined): Lens[] =>
    title ? [{ range, action: 'result', title }] : [];
  const base = named(BASE);
  return [
    { range: top, action: 'run', title: variants.length > 0 ? 'Run all' : 'Run' },
    ...(variants.length > 0 ? [{ range: top, action: 'run' as const, title: `Run ${BASE}`, variant: BASE }] : []),
    ...(onData ? [{ range: top, action: 'watch' as const, title: 'Watch' }] : []),
    ...result(top, expectationsMet(results)),
    ...result(top, base.length === 1 ? verdict(base[0]).text : figures(base)),
    ...(uncalibrated ? [{ range: uncalibrated, action: 'calibrate' as const, title: 'Calibrate' }] : []),
    ...detectors.flatMap(({ name, range }) => result(range, base.length === 1 ? ofDetector(base[0], name) : undefined)),
    ...variants.flatMap(({ name, range }) => [
      { range, action: 'run' as const, title: 'Run variant', variant: name },
      ...result(range, figures(named(name))),
    ]),
  ];
}

function expectationsMet(results: readonly VariantResult[]): string | undefined {
  const all = results.flatMap(({ expectations }) => expectations);
  const failed = all.filter(({ passed }) => !passed).length;
  if (all.length === 0) return undefined;
  return failed > 0
    ? `${failed} of ${countOf(all.length, 'expectation')} failed`
    : `${countOf(all.length, 'expectation')} met`;
}

/** The key results of one variant or, along a sweep, the range of each. */
function figures(results: readonly VariantResult[]): string | undefined {
  if (results.length === 0) return undefined;
  const all = keyResults(results);
  const shown = all.slice(0, FIGURES_SHOWN);
  // A delay means nothing without its misses and false alarms.
  while (/\.(delay|missed)$/.test(shown.at(-1)?.path ?? '') && shown.length < all.length) shown.push(all[shown.length]);
  return describe(
    results,
    shown.map(({ path }) => path),
  );
}

function ofDetector(result: VariantResult, name: string): string | undefined {
  if (!Object.hasOwn(result.detectors, name)) return undefined;
  const { missed, falseAlarms, threshold, budget, chance } = result.detectors[name];
  const keys = missed.n > 0 ? ['delay', 'missed', 'falseAlarms'] : [falseAlarms.n > 0 ? 'falseAlarms' : 'alarms'];
  const parts = [
    describe(
      [result],
      keys.map((key) => `detectors.${name}.${key}`),
      `${name}: `,
    ),
    chance?.verdict === 'no-better' && 'no better than chance',
    budget && `threshold ${formatNumber(threshold)}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

/** Labels leave out the name of the part where the one before has given it. */
function describe(results: readonly VariantResult[], paths: string[], said = ''): string {
  const phrases = paths.flatMap((path) => {
    const info = resultInfo(path);
    const { label } = info;
    const estimates = results.flatMap((result) => resultAt(result, path) ?? []).filter(({ n }) => n > 0);
    if (estimates.length === 0) return [];
    const means = estimates.map(({ mean }) => mean!);
    const ends = [Math.min(...means), Math.max(...means)].map((mean) =>
      formatResult({ mean, low: mean, high: mean, n: 1 }, info, results[0].stepMs),
    );
    const short = label.startsWith(said) ? label.slice(said.length) : label;
    said = label.slice(0, label.lastIndexOf(': ') + 1) && label.slice(0, label.lastIndexOf(': ') + 2);
    return [`${short} ${[...new Set(ends)].join(' to ')}`];
  });
  return phrases.join(' · ');
}
