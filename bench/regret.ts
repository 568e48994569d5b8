import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Spec } from '../src/core/component';
import { Random } from '../src/core/random';
import type { VariantResult } from '../src/results/result';
import { Lab } from '../src/runner/lab';
import { HELD_OUT, phased, TUNED, type Kinds, type Problem } from './regret-problems';
import { ROOT } from './support/command';

const ADAPTIVE = { type: 'adaptive' };
const DRAWN = { problems: 12, replicates: 10 };

interface Suite {
  problems: Record<string, { steps: number; segments: number[][]; glrKlucbRegret: number }>;
}

const regretOf = ({ summary }: VariantResult): number => summary.regret.mean!;
const geometricMean = (values: number[]): number => values.reduce((mean, x) => mean * x ** (1 / values.length), 1);
const rounded = (ratio: number): number => Number(ratio.toFixed(2));

function withInterval({ summary: { regret } }: VariantResult): string {
  return `${regret.mean!.toFixed(0)} ± ${(regret.high! - regret.mean!).toFixed(0)}`;
}

async function runText(lab: Lab, text: string): Promise<VariantResult[]> {
  const input = { text, file: 'regret.drift.yaml', access: { folder: ROOT } };
  return (await lab.run(input, { charts: false })).result.variants;
}

async function play(lab: Lab, { scenario }: Problem, policy: Spec, replicates: number): Promise<VariantResult> {
  return (await runText(lab, JSON.stringify({ ...scenario, seed: 1, replicates, policy })))[0];
}

async function examples(lab: Lab): Promise<void> {
  for (const name of ['published-bandits', 'preference-drift']) {
    const example = parse(readFileSync(join(ROOT, 'examples', `${name}.drift.yaml`), 'utf8'));
    const variants = await runText(lab, JSON.stringify({ ...example, seed: 1, replicates: 1000 }));
    console.log(`Regret in examples/${name}.drift.yaml`);
    console.table(Object.fromEntries(variants.map((variant) => [variant.name, { regret: withInterval(variant) }])));
  }
}

async function suite(lab: Lab, shared: string): Promise<void> {
  const { problems }: Suite = JSON.parse(readFileSync(join(shared, 'data', 'bandit-suite.json'), 'utf8'));
  const table: Record<string, { adaptive: string; 'glr-klucb': string; stated: number; 'times lower': number }> = {};
  for (const [name, { steps, segments, glrKlucbRegret: stated }] of Object.entries(problems)) {
    const problem = phased(steps, segments);
    const replicates = Math.max(200, Math.ceil(5e6 / steps));
    const ours = await play(lab, problem, ADAPTIVE, replicates);
    const theirs = await play(lab, problem, { type: 'glr-klucb', changes: problem.changes }, 100);
    const ratio = rounded(stated / regretOf(ours));
    table[name] = { adaptive: withInterval(ours), 'glr-klucb': withInterval(theirs), stated, 'times lower': ratio };
  }
  console.log('Regret on the suite, beside that which it states for GLR-klUCB');
  console.table(table);
  console.log(`Geometric mean: ${rounded(geometricMean(Object.values(table).map((row) => row['times lower'])))}`);
}

async function drawn(lab: Lab, title: string, kinds: Kinds): Promise<void> {
  const table: Record<string, object> = {};
  for (const [kind, drawProblem] of Object.entries(kinds)) {
    const [overGlr, overThompson]: number[][] = [[], []];
    for (let index = 0; index < DRAWN.problems; index++) {
      const problem = drawProblem(new Random(`${kind}/${index}`));
      const regret = async (policy: Spec): Promise<number> =>
        regretOf(await play(lab, problem, policy, DRAWN.replicates));
      const ours = await regret(ADAPTIVE);
      overGlr.push((await regret({ type: 'glr-klucb', changes: problem.changes })) / ours);
      overThompson.push((await regret({ type: 'thompson' })) / ours);
    }
    table[kind] = {
      'glr-klucb': rounded(geometricMean(overGlr)),
      'its least': rounded(Math.min(...overGlr)),
      thompson: rounded(geometricMean(overThompson)),
    };
  }
  console.log(
    `Regret over that of adaptive: geometric means of ${DRAWN.problems} random problems of each ${title} kind`,
  );
  console.table(table);
}

/** The regret of `adaptive` beside that of the published policies. */
export async function run({ shared }: { shared?: string }): Promise<void> {
  const lab = new Lab({ workerFile: join(ROOT, 'dist', 'worker.js') });
  try {
    await examples(lab);
    if (shared === undefined) console.log('Pass --shared DIR to run DIR/data/bandit-suite.json too.');
    else await suite(lab, shared);
    await drawn(lab, 'tuned', TUNED);
    await drawn(lab, 'held-out', HELD_OUT);
  } finally {
    await lab.dispose();
  }
}
