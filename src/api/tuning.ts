import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { stringify } from 'yaml';
import { version } from '../../package.json';
import type { Experiment, Supplies } from '../core/engine/experiment';
import { error, ProblemError, unknownName, type Problem } from '../core/problem';
import { decodeState, encodeState, type State } from '../core/state';
import { OpenedScenario } from '../runner/opened';
import { InvalidScenario } from '../runner/run';
import type { SpoolStore } from '../runner/spools';
import { suppliesFor } from '../runner/supplies';
import type { Job } from '../runner/job';
import { ScenarioDocument } from '../scenario/document';
import { asWritten, expandGrid } from '../scenario/grid';
import type { Tree } from '../scenario/tree';
import { StateError } from './errors';
import { readSource } from './scenario-source';
import { withThreads } from './threads';
import type { ScenarioSource, ServiceOptions } from './types';

/** Keys that only say how a scenario is tried out. Editing them leaves a saved state good. */
const TRIAL_KEYS = ['name', 'drift', 'replicates', 'expect', 'alerts', 'incidentsPerYear'];

/** A variant with its thresholds found: all that it takes to build a service again. Plain data. */
export interface Tuning {
  version: string;
  fingerprint: string;
  experiment: Experiment;
  /** The hash of each of the user's modules, and its place, by its `path`. */
  modules: Record<string, Omit<NonNullable<Job['modules']>[string], 'file'>>;
}

export interface Recipe<Made extends { load(state: State): void }> {
  kind: string;
  /** The variant's keys as they are to be calibrated, with the caller's data if that takes the place of its own. */
  arrange(raw: Tree): { raw: Tree; spools?: SpoolStore; uncalibrated?: boolean };
  /** `supplies.table` is the history, which is only there on a fresh start and during this call. */
  make(tuning: Tuning, supplies: Supplies): Made;
}

export function without(raw: Tree, keys: readonly string[]): Tree {
  return Object.fromEntries(Object.entries(raw).filter(([key]) => !keys.includes(key)));
}

export function saveService(tuning: Tuning, state: State): string {
  return encodeState({ ...tuning, state });
}

function readSaved(text: string, fingerprint: string): Tuning & { state: State } {
  let saved: Tuning & { state: State };
  try {
    saved = decodeState(text);
    if (typeof saved.fingerprint !== 'string' || !saved.experiment || !saved.state) throw new TypeError();
  } catch {
    throw new StateError('This is not a saved state. Give the text that save() returned, whole.');
  }
  if (saved.version !== version)
    throw new StateError(
      `Driftlab ${saved.version} saved this state, and this is ${version}. Start afresh without it.`,
    );
  if (saved.fingerprint !== fingerprint)
    throw new StateError('The scenario has changed since this state was saved. Start afresh without it.');
  return saved;
}

/** Checks a scenario, calibrates one variant or takes its saved state, and builds the service from that. */
export async function createService<Made extends { load(state: State): void }>(
  source: ScenarioSource,
  options: ServiceOptions,
  recipe: Recipe<Made>,
): Promise<Made> {
  const { refuse, ...input } = await readSource(source, options);
  const { variant: wanted, signal, onProgress } = options;
  const document = new ScenarioDocument(input.text);
  const fail = (problems: readonly Problem[]): never =>
    refuse(new InvalidScenario(problems.map((problem) => document.locate(problem))));
  if (document.value === undefined) return refuse(new InvalidScenario(document.syntaxErrors));
  const { cells, problems } = expandGrid(document.value);
  if (problems.some(({ severity }) => severity === 'error')) return fail(problems);
  const cell = cells.find(({ label, name }) => wanted === undefined || label === wanted || name === wanted);
  if (cell === undefined)
    return fail([
      unknownName(
        'variant',
        wanted!,
        cells.map(({ label }) => label),
        ['variants'],
        true,
      ),
    ]);
  const fingerprint = createHash('sha1')
    .update(JSON.stringify([recipe.kind, without(cell.raw, TRIAL_KEYS)]))
    .digest('hex');

  const make = async (tuning: Tuning, spool?: Job['spool']): Promise<Made> => {
    const modules = Object.entries(tuning.modules).map(([path, module]) => [
      path,
      { ...module, file: resolve(input.access.folder, path) },
    ]);
    const job = { experiment: tuning.experiment, spool, modules: Object.fromEntries(modules) };
    const supplies = await suppliesFor(job, new Map());
    try {
      if (supplies.stale) throw new StateError('A module has changed since it was calibrated. Start afresh.');
      return recipe.make(tuning, supplies);
    } finally {
      supplies.close();
    }
  };
  if (options.state !== undefined) {
    const { state, ...tuning } = readSaved(options.state, fingerprint);
    const made = await make(tuning);
    made.load(state);
    return made;
  }

  return withThreads(options, async (lab) => {
    const { raw, spools, uncalibrated } = recipe.arrange(cell.raw);
    const text = stringify(raw, { aliasDuplicateObjects: false });
    const opened = await OpenedScenario.open({ ...input, text }, { signal, executor: lab.executor, spools });
    try {
      const [variant] = opened.variants();
      const [budgeted] = Object.keys(variant.budgets);
      if (uncalibrated && budgeted !== undefined) throw new InvalidScenario(opened.locate([needsHistory(budgeted)]));
      const plain = opened.jobOf(variant);
      const job = uncalibrated ? plain : (await lab.prepare(plain, variant.budgets, { signal, onProgress })).job;
      const modules = Object.entries(job.modules ?? {}).map(([path, { file, ...module }]) => [path, module] as const);
      return await make(
        { version, fingerprint, experiment: job.experiment, modules: Object.fromEntries(modules) },
        job.spool,
      );
    } finally {
      opened.dispose();
    }
  }).catch((thrown: unknown) => {
    if (thrown instanceof ProblemError) return fail([asWritten(thrown.problem, cell.overrides)]);
    if (!(thrown instanceof InvalidScenario)) throw thrown;
    return fail(thrown.diagnostics.map((problem) => asWritten(problem, cell.overrides)));
  });
}

function needsHistory(detector: string): Problem {
  const message = 'A false-alarm budget needs something to calibrate on. Give "history", or state a "threshold".';
  return error('needs-history', ['detectors', detector], message, { onKey: true });
}
