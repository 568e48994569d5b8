import { error, type Problem } from '../core/problem';
import { pairedDifference } from '../results/estimate';
import { formatNumber } from '../results/format';
import { resultAt } from '../results/paths';
import { FORMAT_VERSION, type Expectation, type VariantResult } from '../results/result';
import type { RunView } from '../results/series';
import type { Outcomes } from '../results/summarise';
import type { VariantRun } from './variant-run';

/** A replicate's own results, without what only serves to work others out. */
export function publicOutcomes(outcomes: Outcomes): Outcomes {
  return Object.fromEntries(
    Object.entries(outcomes).filter(([path]) => !path.startsWith('basis.') && !path.includes('.chance.')),
  );
}

/** The view of the variants given, each of which has some replicates done. */
export function viewOf(name: string, runs: readonly VariantRun[]): RunView {
  const described = runs.map((run) => run.describe());
  const firstAt = new Map(runs.toReversed().map((run) => [JSON.stringify(run.variant.sweep), run]));
  const variants = runs.map((run, index): VariantResult => {
    const { name, sweep, label, expect } = run.variant;
    const { measured } = described[index];
    // A variant is set against the file as written at the same point of the sweep, and that against the first point.
    const peer = firstAt.get(JSON.stringify(sweep))!;
    const against = peer === run ? runs[0] : peer;
    const expectations = Object.entries(expect).map(([path, limits]): Expectation => {
      const value = resultAt(measured, path)?.mean ?? null;
      return { path, ...limits, measured: value, passed: value !== null && within(value, limits) };
    });
    return {
      name,
      sweep,
      label,
      ...measured,
      differences: against === run ? undefined : differences(run, against),
      expectations,
    };
  });
  return {
    result: { formatVersion: FORMAT_VERSION, name, variants },
    curves: described.map(({ curves }) => curves),
    traces: runs.map(({ set }, variant) => {
      const recording = set!.first!.recording;
      return recording && { ...recording, variant, replicate: 0, changes: variants[variant].changes };
    }),
  };
}

/** A mean is a sum of many roundings, so one that is exactly at its limit must pass. */
function within(value: number, { min = -Infinity, max = Infinity }: { min?: number; max?: number }): boolean {
  const slack = 1e-12 * Math.abs(value);
  return value >= min - slack && value <= max + slack;
}

function differences(run: VariantRun, against: VariantRun): VariantResult['differences'] {
  const theirs = against.set!.outcomes;
  const shared = Object.entries(publicOutcomes(run.set!.outcomes)).filter(([path]) => Object.hasOwn(theirs, path));
  return {
    against: against.variant.label,
    results: Object.fromEntries(shared.map(([path, values]) => [path, pairedDifference(values, theirs[path])])),
  };
}

export function failedExpectations({ expectations, label }: VariantResult, several: boolean): Problem[] {
  return expectations.flatMap(({ path, min, max, measured, passed }) => {
    if (passed) return [];
    const wanted = [min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`]
      .filter(Boolean)
      .join(' and ');
    const found = measured === null ? 'no replicate gave it a value' : `measured ${formatNumber(measured, 5)}`;
    return [
      error(
        'expectation-failed',
        ['expect', path],
        `Expected ${path} to be ${wanted}${several ? ` in ${label}` : ''}, but ${found}.`,
      ),
    ];
  });
}
