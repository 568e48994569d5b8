import type { Knob } from '../core/drift/drift';
import type { Problem } from '../core/problem';
import { copyState } from '../core/state';
import { expectablePaths } from '../scenario/check-setup';
import { BASE } from '../scenario/grid';
import { quickInspector, type Inspector } from '../scenario/inspector';
import { metricNames } from '../scenario/names';
import { applyOverride } from '../scenario/overrides';
import { planVariant } from '../scenario/plan-variant';
import { isTree, valueAt, type Tree } from '../scenario/tree';
import type { Access } from '../sources/source';

/** The names that a scenario has brought into being. */
export interface Vocabulary {
  arms: string[];
  metrics: string[];
  /** Of its data file, numeric or not. */
  columns: string[];
  knobs: Knob[];
  results: string[];
}

/** A mistake can hide others, so mending takes a few rounds. */
const MOST_ROUNDS = 8;

/** The checker names things only in a sound scenario, so each mistake is mended or cut out until it is one. */
export async function vocabularyOf(scenario: Tree, access: Access): Promise<Vocabulary> {
  const vocabulary: Vocabulary = { arms: [], metrics: [], columns: [], knobs: [], results: [] };
  const quick = quickInspector(access);
  const inspector: Inspector = {
    ...quick,
    async data(spec) {
      const facts = await quick.data(spec);
      vocabulary.columns = facts.headers;
      return facts;
    },
  };
  const raw = copyState(scenario);
  delete raw.expect;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const cell = { name: BASE, label: BASE, sweep: {}, overrides: [], raw: copyState(raw) };
    const { variant, problems } = await planVariant(cell, inspector, {});
    if (variant !== undefined) {
      const { arms, metrics, knobs } = variant.experiment.layout;
      const results = expectablePaths(variant.experiment, variant.incidentsPerYear !== undefined);
      return { ...vocabulary, arms, metrics: metricNames(metrics), knobs, results };
    }
    const errors = problems.filter(({ severity }) => severity === 'error');
    if (errors.length === 0) break;
    // Backwards, so that cutting from a list leaves the earlier indexes as they were.
    for (const problem of errors.toReversed()) mend(raw, problem);
  }
  return vocabulary;
}

function mend(raw: Tree, { path, fix }: Problem): void {
  const faulty = valueAt(raw, path);
  if (fix?.kind === 'add' && fix.value !== null && isTree(faulty)) faulty[fix.key] = copyState(fix.value);
  else if (path.length > 0) applyOverride(raw, [path], null);
}
