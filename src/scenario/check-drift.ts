import { knobsNamed, onsetRange, OPERATIONS, type DriftEntry, type Operation } from '../core/drift/drift';
import { previewDrift, type DriftPreview } from '../core/drift/preview';
import type { Experiment } from '../core/engine/experiment';
import { LIMITS } from '../core/limits';
import { cholesky } from '../core/math/cholesky';
import { error, under, unknownName, warning, type Path, type Problem } from '../core/problem';
import type { Stream } from '../core/streams/stream-source';
import { parseWith } from './issues';
import { matchMetric, type Known } from './names';
import { componentProblems } from './parse-scenario';
import { scenarioSchema } from './schema';
import { startsWith } from './tree';

export function checkCorrelation(matrix: number[][], size: number, path: Path): Problem[] {
  const fail = (message: string): Problem[] => [error('bad-correlation', path, message)];
  if (matrix.length !== size || matrix.some((row) => row.length !== size)) {
    return fail(`There are ${size} metrics, so the correlation matrix needs ${size} rows of ${size} numbers.`);
  }
  if (matrix.some((row, i) => row[i] !== 1 || row.some((cell, j) => cell !== matrix[j][i]))) {
    return fail('A correlation matrix has 1 all along its diagonal, and is the same on both sides of it. Correct it.');
  }
  if (cholesky(matrix.flat(), size, new Float64Array(size * size))) return [];
  return fail(
    'No metrics can have these correlations all at once: the matrix is not positive semi-definite. Weaken some.',
  );
}

/** It also respells injected metrics as the data does. */
export function checkDrift(experiment: Experiment, known: Known): { problems: Problem[]; previews: DriftPreview[] } {
  const problems = experiment.drift.flatMap((entry, index) =>
    under(['drift', index], [...checkTiming(entry, experiment), ...checkTargets(entry, experiment, known)]),
  );
  if (experiment.data !== undefined || problems.some(({ severity }) => severity === 'error'))
    return { problems, previews: [] };
  const previews = previewDrift(experiment);
  return {
    problems: [...problems, ...previews.flatMap((preview, index) => checkOutcome(experiment, preview, index))],
    previews,
  };
}

function checkTiming(entry: DriftEntry, { steps, data }: Experiment): Problem[] {
  const { from, to } = onsetRange(entry, steps, data !== undefined);
  if (from > to) return [error('empty-range', ['at'], `"from" (${from}) is after "to" (${to}). Swap them.`)];
  if (entry.every !== undefined && (entry.for ?? 0) >= entry.every) {
    return [
      error(
        'overlapping-drift',
        ['for'],
        `Each drift would still be on when the next begins. Make "for" less than "every" (${entry.every}).`,
      ),
    ];
  }
  if (Number.isFinite(steps) && steps / (entry.every ?? Infinity) > LIMITS.changes) {
    return [error('too-many-changes', ['every'], `A run may have ${LIMITS.changes} changes at most. Raise "every".`)];
  }
  if (to < steps || entry.at === undefined) return [];
  const message = `Drift at step ${to} never happens: the run has only ${steps} steps, counted from 0. Lower "at"${data ? '' : ' or raise "steps"'}.`;
  return [warning('drift-after-end', from === to ? ['at'] : ['at', 'to'], message)];
}

function checkTargets(entry: DriftEntry, experiment: Experiment, known: Known): Problem[] {
  if (OPERATIONS.every((operation) => entry[operation] === undefined)) {
    return [
      error(
        'empty-drift',
        [],
        `This drift changes nothing. Add ${experiment.data ? '' : '"set", '}"scale" or "shift".`,
      ),
    ];
  }
  if (experiment.data !== undefined && entry.set !== undefined) {
    const message = 'Real data has no parameters to set. Inject a change with "scale" or "shift", by metric name.';
    return [error('set-on-data', ['set'], message, { onKey: true })];
  }
  return OPERATIONS.flatMap((operation) =>
    Object.entries(entry[operation] ?? {}).flatMap(([written, amount]) => {
      const key = (experiment.data && matchMetric(written, known)) ?? written;
      if (key !== written) {
        entry[operation]![key] = amount;
        delete entry[operation]![written];
      }
      if (known.partial && matchMetric(key, known) !== undefined) return [];
      return checkTarget(operation, key, amount, experiment, [operation, written]);
    }),
  );
}

function checkTarget(
  operation: Operation,
  key: string,
  amount: unknown,
  { layout, stream }: Experiment,
  path: Path,
): Problem[] {
  const knobs = knobsNamed(layout.knobs, operation, key);
  if (knobs.length === 0) {
    const names = new Set([
      ...layout.knobs.map(({ name, only }) => only?.alias ?? name),
      ...(stream ? ['correlation'] : []),
    ]);
    const owner = key.slice(0, key.lastIndexOf('.') + 1);
    const owned = [...names].filter((name) => name.startsWith(owner));
    const what = layout.knobs[0]?.only ? 'metric' : 'parameter';
    return [unknownName(what, key, owned.length > 0 ? owned : [...names], path, true)];
  }
  const wrong = (wanted: string): Problem[] => [error('wrong-type', path, `"${key}" takes ${wanted}.`)];
  if (stream !== undefined && knobs.some(({ name }) => name === 'correlation')) {
    const size = Object.keys(stream.metrics).length;
    return Array.isArray(amount)
      ? checkCorrelation(amount as number[][], size, path)
      : wrong('a whole matrix, under "set"');
  }
  if (knobs.every(({ value }) => typeof value === typeof amount)) return [];
  return wrong(typeof knobs[0].value === 'boolean' ? 'true or false, under "set"' : 'a number');
}

/** The values that a drift leads to must be as valid as if they had been written in the source. */
function checkOutcome({ drift, layout, environment }: Experiment, { after }: DriftPreview, index: number): Problem[] {
  const section = environment ? 'environment' : 'stream';
  const { problems } = parseWith<unknown>(scenarioSchema.shape[section], after, [section]);
  const found = problems.length > 0 ? problems : componentProblems({ [section]: after as Stream });
  const keys = OPERATIONS.flatMap((operation) =>
    Object.keys(drift[index][operation] ?? {}).map((key) => ({
      path: [operation, key],
      knobs: knobsNamed(layout.knobs, operation, key),
    })),
  );
  return found.flatMap(({ code, severity, path, message }) => {
    const moving = (place: Path): (typeof keys)[number] | undefined =>
      keys.find(({ knobs }) => knobs.some((knob) => startsWith(knob.path, place)));
    const cause = moving(path.slice(1)) ?? moving(path.slice(1, -1));
    if (severity !== 'error' || cause === undefined) return [];
    // The cure for a value is no cure for the factor or the amount that led to it.
    const text =
      cause.path[0] === 'set' || code !== 'out-of-range'
        ? message
        : message.replace(/\. .*/, '. Make the change smaller.');
    return [error(code, ['drift', index, ...cause.path], `After this drift, ${text}`)];
  });
}
