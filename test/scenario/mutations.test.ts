import fc from 'fast-check';
import assert from 'node:assert/strict';
import { parse, stringify } from 'yaml';
import { report } from '../../src/cli/report';
import { detectors } from '../../src/core/detectors';
import { stepCost } from '../../src/core/engine/experiment';
import { policies } from '../../src/core/policies';
import { InvalidScenario, type ScenarioInput } from '../../src/runner/run';
import { analyse } from '../../src/scenario/analyse';
import type { Diagnostic } from '../../src/scenario/diagnostic';
import { labInProcess } from '../support/data';
import { assertNoNaN, inputOf } from '../support/running';

/** DRIFTLAB_FUZZ=SEED,RUNS searches further. */
const [seed, numRuns] = (process.env.DRIFTLAB_FUZZ ?? '1,200').split(',').map(Number);
/** A mutant that is valid and long is checked, and not run. */
const MOST_WORK = 300_000;

const ROWS = Array.from({ length: 60 }, (_, i) => ({
  time: new Date(Date.UTC(2024, 2, 1, i >> 1)).toISOString(),
  arm: 'AB'[i % 2],
  views: 100 + ((i * 7) % 13),
  buys: (i * 5) % 7,
  load: Number((Math.sin(i * i) + (i < 40 ? 0 : 9)).toFixed(2)),
}));
const FILES = {
  'log.csv': [Object.keys(ROWS[0]), ...ROWS.map(Object.values)].join('\n'),
  'log.jsonl': ROWS.map((row) => JSON.stringify(row)).join('\n'),
};

const SCENARIOS = [
  `steps: 120
replicates: 2
stepEvery: 5m
incidentsPerYear: 2
environment:
  type: templates
  noise: 0.5
  noiseFeatures: 1
  rewardDelay: 0
  traffic: 1
  items: 12
  arms:
    T0: { cvr: 0.3, price: 50, margin: 0.4, latencyMs: 9 }
    T1: { cvr: 0.9, ctr: 1, price: 60, margin: 0.3, ranking: { type: shuffle-top, k: 4 } }
  segments: { new: { share: 1, arms: { T0: { cvr: 0.5 } } }, old: { share: 2 } }
drift: [{ at: 5h, over: 3, set: { T1.cvr: 0.02, T0.available: true }, scale: { T0.price: 2 } }]
policy: { type: linucb }
detectors: { d: { type: page-hinkley, metric: reward, by: arm, warmup: 5, patience: 2, threshold: 40 } }
guardrails:
  floor: { type: cm2-floor, min: 0.15 }
  steady: { type: rank-stability, k: 5, measure: weighted, max: 0.6, window: 5 }
  quick: { type: slo, metric: latencyMs, stat: p90, max: 50, window: 10, alarm: true }
onAlarm: { adapt: { type: boost, factor: 2, steps: 9 }, fallback: { type: thompson }, restore: { type: probe } }
expect: { regret: { max: 9 } }
`,
  `steps: 80
replicates: 2
environment:
  type: bernoulli
  traffic: { mean: 20, season: { period: 24, amplitude: 0.5 } }
  rewardDelay: { mean: 2 }
  arms: { A: { p: 0.3 }, B: { p: 0.6, available: true } }
drift: [{ at: { from: 30, to: 50 }, every: 20, for: 9, shift: { B.p: -0.5, traffic: 3 } }]
policy: { type: thompson }
detectors: { d: { type: glr, warmup: 5, threshold: 6 } }
onAlarm: { adapt: { type: discount, factor: 0.5 }, fallback: { type: checkpoint }, restore: { type: timer, steps: 4 } }
variants: { v: { policy.type: adaptive, drift.0.for: 4 } }
sweep: { environment.arms.*.p: [0.5, 0.7] }
`,
  `steps: 100
replicates: 2
stream:
  metrics:
    a: { type: normal, mean: 1, sd: 1, ar: 0.5, season: [{ period: 9, amplitude: 1, peak: 2 }] }
    b: { type: lognormal, mean: 3, sd: 1 }
    c: { type: poisson, rate: 4 }
  correlation: [[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]
drift: [{ at: 60, period: 30, scale: { a.mean: 9, c.rate: 2 }, set: { correlation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]] } }]
detectors: { d: { type: mcusum, metrics: [a, b, c], warmup: 20, direction: both, threshold: 9 } }
`,
  `steps: 100
replicates: 2
stream: { metrics: { a: { type: student-t, mean: 0, sd: 1, df: 3 }, b: { type: bernoulli, p: 0.2 } } }
drift: [{ at: 60, set: { a.mean: 5, a.sd: 2, b.p: 0.9 } }]
detectors: { d: { type: cusum, metric: a, warmup: 20, threshold: 9 } }
guardrails: { g: { type: slo, metric: a, min: -1, max: 3, window: 4 } }
`,
  `replicates: 2
data:
  type: csv
  path: log.csv
  time: time
  split: arm
  every: 1h
  rates: { cvr: { count: buys, of: views, lag: 1h } }
  exclude: [{ from: 2024-03-01 02:00, to: 4 }]
  changes: [20]
drift: [{ at: 25, scale: { cvr: 0.5 }, shift: { load: 3 } }]
detectors: { d: { type: auto, metric: cvr, by: arm, warmup: 3, threshold: 4 } }
`,
];

const ODD_VALUES = [
  ...[0, 1, 2, 3, -1, 0.5, 0.999999, 1e-9, 1e-300, 1e9, 1e300, -1e300, NaN, Infinity],
  ...[
    null,
    true,
    false,
    '',
    '*',
    '3h',
    '5%',
    '2024-03-01',
    'constructor',
    'toString',
    'T1',
    'load',
    'é.😀',
    [],
    {},
    [1],
    [[]],
  ],
];
const TYPES = [...detectors, ...policies].map(({ type }) => type);

type Node = Record<string, unknown>;
const placesIn = (node: unknown): [Node, string][] =>
  typeof node === 'object' && node !== null
    ? Object.keys(node).flatMap((key): [Node, string][] => [[node as Node, key], ...placesIn((node as Node)[key])])
    : [];
const pick = <T>(items: T[], index: number): T => items[index % items.length];

const TREE_EDITS: ((parent: Node, key: string, index: number, all: [Node, string][]) => unknown)[] = [
  (parent, key, index) => (parent[key] = structuredClone(pick(ODD_VALUES, index))),
  // Numbers for numbers, twice as often, since those mutants get as far as running.
  ...[0, 0].map(() => (_parent: Node, _key: string, index: number, all: [Node, string][]) => {
    const [parent, key] = pick(
      all.filter(([node, name]) => typeof node[name] === 'number'),
      index >> 5,
    ) ?? [{}, ''];
    parent[key] = pick(ODD_VALUES.slice(0, 12), index);
  }),
  (parent, key) => (Array.isArray(parent) ? parent.splice(Number(key), 1) : delete parent[key]),
  (parent, key, index) => {
    if (Array.isArray(parent)) return;
    parent[String(pick(ODD_VALUES, index))] = parent[key];
    delete parent[key];
  },
  (parent, key, index, all) => (parent[key] = structuredClone(pick(all, index)[0][pick(all, index)[1]])),
  (_parent, _key, index, all) => {
    const typed = all.filter(([node, name]) => name === 'type' && TYPES.includes(node[name] as string));
    for (const [node] of typed.slice(index % 2, (index % 2) + 1)) node.type = pick(TYPES, index >> 1);
  },
];

const anyIndex = fc.noBias(fc.nat(1e6));
const anyEdits = fc.array(fc.tuple(anyIndex, anyIndex, anyIndex), { minLength: 1, maxLength: 3 });
const SCRAPS = [
  ...'\n\r\t :,;-#"\'[]{}*&!|>%?\\.e0\0\uFEFF',
  '',
  '',
  '---\n',
  '1e999',
  '1e308',
  '-1e200',
  'NaN',
  'null',
  '<<: ',
];

function scratched(text: string, edits: number[][]): string {
  return edits.reduce((edited, [place, length, scrap]) => {
    const at = place % (edited.length + 1);
    return edited.slice(0, at) + pick(SCRAPS, scrap) + edited.slice(at + pick([0, 0, 1, 1, 4, 40, 1e6], length));
  }, text);
}

function withOddNumbers(text: string, edits: number[][]): string {
  return edits.reduce((edited, [place, length, value]) => {
    let index = -(place % 180) - 1;
    const cells = pick([1, 1, 3, 180], length);
    const odd = String(pick([...ODD_VALUES.slice(0, 15), 1e308, -1e308], value));
    return edited.replace(/(?<=,|":)-?[\d.]+(?=[,}\n])/g, (cell) => (++index >= 0 && index < cells ? odd : cell));
  }, text);
}

function assertLocated(diagnostics: Diagnostic[], text: string): void {
  for (const { range, message, origin } of diagnostics) {
    assert.ok(
      range.start.line >= 1 && range.start.offset <= range.end.offset && range.end.offset <= text.length,
      message,
    );
    assert.ok(origin === undefined || (origin.line >= 1 && origin.column >= 1), message);
    assert.doesNotMatch(message, /undefined|Cannot read|is not a function|Invalid input/);
  }
}

/** Whether it ran. */
async function outcomeOf(input: ScenarioInput): Promise<boolean> {
  const { diagnostics, plan } = await analyse(input.text, input.access);
  assertLocated(diagnostics, input.text);
  const slow = plan?.variants.some(
    ({ experiment, budgets }) =>
      (experiment.data ? 60 : experiment.steps) * experiment.replicates * stepCost(experiment) > MOST_WORK ||
      Object.keys(budgets).length > 0 ||
      Object.keys(experiment.detectors).length > 1,
  );
  if (slow) return false;
  const lab = labInProcess();
  try {
    const { result } = await lab.run(input);
    assertNoNaN(result);
    assert.doesNotMatch(report(result), /\bNaN\b|\bundefined\b|Infinity/);
    return true;
  } catch (thrown) {
    if (!(thrown instanceof InvalidScenario)) throw thrown;
    assert.ok(thrown.diagnostics.some(({ severity }) => severity === 'error'));
    assertLocated(thrown.diagnostics, input.text);
    return false;
  } finally {
    await lab.dispose();
  }
}

/** Both outcomes must be common, or the search would prove little. */
async function assertSurvives(mutant: (which: number, edits: number[][]) => [string, typeof FILES]): Promise<void> {
  const ran: boolean[] = [];
  const property = fc.asyncProperty(anyIndex, anyEdits, async (which, edits) => {
    const [text, files] = mutant(which, edits);
    try {
      ran.push(await outcomeOf(inputOf(text, files)));
    } catch (cause) {
      throw new Error(`${(cause as Error).stack}\n${text}`, { cause });
    }
  });
  await fc.assert(property, { seed, numRuns, endOnFailure: true, includeErrorInReport: true });
  const share = ran.filter(Boolean).length / numRuns;
  assert.ok(share > 0.04 && share < 0.96, `${share} of the mutants ran`);
}

describe('a result or a located message, and never a crash or a NaN,', function () {
  this.timeout(60_000 + 100 * numRuns);

  it('comes of each scenario as it stands', async () => {
    for (const text of SCENARIOS) assert.ok(await outcomeOf(inputOf(text, FILES)), text);
  });

  it('comes of odd values, keys and types in a scenario', () =>
    assertSurvives((which, edits) => {
      const tree = parse(pick(SCENARIOS, which));
      for (const [edit, place, index] of edits) {
        const all = placesIn(tree);
        pick(TREE_EDITS, edit)(...pick(all, place), index, all);
      }
      return [stringify(tree, { collectionStyle: 'flow' }), FILES];
    }));

  it('comes of slips in a scenario’s text', () =>
    assertSurvives((which, edits) => [scratched(pick(SCENARIOS, which), edits.slice(0, 1)), FILES]));

  it('comes of damage to a data file', () =>
    assertSurvives((which, edits) => {
      const [type, path] = pick(
        [
          ['csv', 'log.csv'],
          ['jsonl', 'log.jsonl'],
        ] as const,
        which,
      );
      const detector = pick(['auto', 'glr', 'cusum', 'page-hinkley', 'adwin', 'ewma'], which >> 2);
      const plain = `data: { type: csv, path: log.csv }\ndetectors: { d: { type: ${detector}, metric: load, warmup: 9, threshold: 5 } }`;
      const text = pick([plain, SCENARIOS.at(-1)!], which >> 1);
      return [
        text.replace('log.csv', path).replace('type: csv', `type: ${type}`),
        { ...FILES, [path]: (which & 64 ? scratched : withOddNumbers)(FILES[path], edits) },
      ];
    }));
});
