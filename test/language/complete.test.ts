import fc from 'fast-check';
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { complete } from '../../src/language/complete';
import { hover } from '../../src/language/hover';
import { lenses } from '../../src/language/lenses';
import { BANDIT, errorsIn, ON_FILE, STREAM, unmark, useFolder } from '../support/writing';

describe('completion', () => {
  const access = useFolder();

  async function labels(marked: string): Promise<string[]> {
    const { text, offset } = unmark(marked);
    return (await complete(text, offset, access))?.suggestions.map(({ label }) => label) ?? [];
  }

  /** The text once a suggestion is taken, with its placeholders as they come. */
  async function accept(marked: string, label: string): Promise<string> {
    const { text, offset } = unmark(marked);
    const { start, end, suggestions } = (await complete(text, offset, access))!;
    const chosen = suggestions.find((each) => each.label === label);
    assert.ok(chosen, `${label} is not among ${suggestions.map((each) => each.label)}`);
    const filled = chosen.snippet.replace(/\\(.)|\$\{\d+:((?:\\.|[^}])*)\}|\$\d+/g, (_, escaped, usual = '') => {
      return escaped ?? usual.replace(/\\(.)/g, '$1');
    });
    return text.slice(0, start) + filled + text.slice(end);
  }

  const DETECTOR = `${BANDIT}detectors:\n  drop: { type: cusum, k: 1 }\n`;
  const OFFERS: [what: string, marked: string, offered: string[], withheld?: string[]][] = [
    [
      'sections that the file lacks',
      `${BANDIT}|`,
      ['drift', 'detectors'],
      ['policy', 'stream', 'environment: templates'],
    ],
    ['a half-typed key between two others', `seed: 1\nrepl|\n${BANDIT}`, ['replicates'], ['seed', 'policy']],
    [
      'the keys of a block component',
      `${BANDIT}detectors:\n  d:\n    type: ewma\n    |\n`,
      ['lambda', 'metric'],
      ['k', 'type'],
    ],
    ['the keys of a flow component', `${BANDIT}detectors:\n  d: { type: cusum, k: 1, | }`, ['warmup'], ['k', 'lambda']],
    ['keys before the type', `${BANDIT}detectors:\n  d: { la|, type: ewma }`, ['lambda']],
    ['keys in an open brace', `detectors:\n  d: { type: cusum, baseline: { m|\n${BANDIT}`, ['mean', 'sd'], ['metric']],
    [
      'keys in a flow mapping over several lines',
      `${BANDIT}detectors:\n  d: {\n    type: ewma,\n    |\n  }`,
      ['lambda'],
    ],
    ['keys with a comment after them', `${BANDIT}detectors:\n  d: { type: ewma, l| # soon\n`, ['lambda']],
    ['keys past a mistake on another line', `steps: [1\n${BANDIT}onAlarm:\n  |`, ['adapt', 'fallback']],
    ['keys with Windows line ends', `${BANDIT}onAlarm:\n  re|\nseed: 1\n`.replaceAll('\n', '\r\n'), ['restore']],
    ['the keys of a drift', `${BANDIT}drift:\n  - at: 5\n    |`, ['set', 'over'], ['at']],
    ['the keys of one form of a value', `${BANDIT}drift:\n  - at: { | }`, ['from', 'to']],
    ['the values of an enum', `${BANDIT}detectors:\n  d: { type: cusum, direction: | }`, ['up', 'down', 'both']],
    ['flags', `${BANDIT}onAlarm:\n  learnDuringFallback: |`, ['true', 'false']],
    ['the types of its own kind', `${BANDIT}onAlarm:\n  fallback: { type: | }`, ['checkpoint', 'static'], ['cusum']],
    ['arms', `${BANDIT}onAlarm:\n  fallback: { type: static, arm: | }`, ['T0', 'T1']],
    ['arms inside the environment', BANDIT.replace('  arms', '  safeArm: T|\n  arms'), ['T0', 'T1']],
    ['arms while another is unfinished', `${BANDIT.replace('cvr: 0.05', 'cvr: ')}drift:\n  - set: { | }`, ['T1.cvr']],
    ['arms of a segment', BANDIT.replace('  arms', '  segments: { new: { arms: { | } } }\n  arms'), ['T0', 'T1']],
    ['metrics of an environment', `${BANDIT}guardrails:\n  g: { type: slo, metric: | }`, ['latencyMs', 'cvr']],
    [
      'metrics not yet listed',
      `${STREAM}detectors:\n  d: { type: mcusum, metrics: [errors, |] }`,
      ['latency'],
      ['errors'],
    ],
    ['metrics in a block list', `${STREAM}detectors:\n  d:\n    type: mcusum\n    metrics:\n      - |`, ['latency']],
    [
      'numeric columns as metrics',
      `${ON_FILE}detectors:\n  d: { type: auto, metric: page v| }`,
      ['page views'],
      ['region'],
    ],
    ['every column of the file', 'data: { type: csv, path: shop.csv, time: | }', ['time', 'region']],
    ['columns in a rate', 'data:\n  type: csv\n  path: shop.csv\n  rates:\n    cvr: { count: | }', ['orders']],
    [
      'a server’s queries',
      'data: { type: prometheus, url: "http://127.0.0.1:9", queries: { up: up } }\ndetectors:\n  d: { type: auto, metric: | }',
      ['up'],
    ],
    ['files and folders', 'data: { type: csv, path: | }', ['shop.csv', 'logs/']],
    [
      'parameters that drift',
      `${BANDIT}drift:\n  - set: { T0.cvr: 0.1, T1.| }`,
      ['T1.cvr', '*.cvr', 'T0.available'],
      ['T0.cvr'],
    ],
    ['only numbers to scale', `${BANDIT}drift:\n  - scale:\n      |`, ['T1.price'], ['T1.available']],
    ['a stream’s parameters', `${STREAM}drift:\n  - set: { | }`, ['latency.mean', 'errors.rate', 'correlation']],
    ['metrics to inject into', `${ON_FILE}drift:\n  - scale: { | }`, ['orders']],
    ['result paths', `${DETECTOR}expect:\n  |`, ['regret', 'detectors.drop.delay', 'armShare.T1']],
    ['limits', `${DETECTOR}expect:\n  regret: { | }`, ['min', 'max']],
    [
      'dotted paths',
      `${DETECTOR}variants:\n  v:\n    detectors.|`,
      ['detectors.drop.threshold', 'environment.arms.*.cvr', 'steps'],
      ['variants'],
    ],
    [
      'dotted paths into a drift',
      `${BANDIT}drift: [{ at: 5, set: { T0.cvr: 0 } }]\nsweep: { | }`,
      ['drift.0.at', 'drift.0.set.T1.cvr'],
    ],
    [
      'paths that the variant itself opens',
      `${BANDIT}variants:\n  v: { policy: { type: sw-ucb }, | }`,
      ['policy.window'],
      ['policy.alpha'],
    ],
    ['keys inside a variant', `${BANDIT}variants:\n  v: { policy: { type: reinforce, | } }`, ['rate'], ['alpha']],
    ['values inside a variant', `${DETECTOR}variants:\n  v: { detectors.drop.metric: | }`, ['cvr']],
    ['results inside a variant', `${DETECTOR}variants:\n  v: { expect: { | } }`, ['detectors.drop.missed']],
    ['values along a sweep', `${DETECTOR}sweep:\n  detectors.*.direction: [up, |]`, ['down']],
    ['components along a sweep', `${BANDIT}sweep:\n  policy:\n    - |`, ['thompson']],
  ];
  for (const [what, marked, offered, withheld = []] of OFFERS) {
    it(`offers ${what}`, async () => {
      const found = await labels(marked);
      assert.deepEqual(
        [...offered, ...withheld].filter((label) => found.includes(label)),
        offered,
      );
      assert.equal(new Set(found).size, found.length, 'each once');
    });
  }

  it('is silent in comments, in text and in numbers', async () => {
    for (const marked of ['# po|', 'seed: 1 # |', 'name: a, b |', 'name: "a: |"', 'seed: |', 'policy:|']) {
      assert.deepEqual(await labels(marked), [], marked);
    }
  });

  it('lists nothing outside an untrusted workspace', async () => {
    const { text, offset } = unmark('data: { type: csv, path: ../| }');
    const folder = join(access.folder, 'logs');
    assert.deepEqual((await complete(text, offset, { folder, confinedTo: [folder] }))!.suggestions, []);
    assert.ok((await complete(text, offset, { folder }))!.suggestions.some(({ label }) => label === '../shop.csv'));
  });

  const WRITES: [marked: string, label: string, written: string][] = [
    ['policy: |', 'epsilon-greedy', 'policy: { type: epsilon-greedy, epsilon: 0.1 }'],
    ['policy: { type: eps| }', 'epsilon-greedy', 'policy: { type: epsilon-greedy, epsilon: 0.1 }'],
    ['policy: { type: ra|ndom, epsilon: 0.3 }', 'epsilon-greedy', 'policy: { type: epsilon-greedy, epsilon: 0.3 }'],
    ['policy:\n  type: |', 'epsilon-greedy', 'policy:\n  type: epsilon-greedy\n  epsilon: 0.1'],
    ['environment: |', 'bernoulli', 'environment: \n  type: bernoulli\n  arms:\n    A: { p: 0.3 }\n    B: { p: 0.5 }'],
    [
      'detectors:\n  cusum: { type: auto }\n  |',
      'cusum',
      'detectors:\n  cusum: { type: auto }\n  cusum-2: { type: cusum, k: 0.5 }',
    ],
    ['policy: { type: linucb, alf|a: 2 }', 'alpha', 'policy: { type: linucb, alpha: 2 }'],
    ['drift:\n  |', 'at', 'drift:\n  - at: '],
    ['drift:\n  - at: 5\n  |', 'at', 'drift:\n  - at: 5\n  - at: '],
    ['drift:\n  - |', 'set', 'drift:\n  - set:\n      '],
    ['se|', 'seed', 'seed: 1'],
    ['variants:\n  v: { policy.type: | }', 'reinforce', 'variants:\n  v: { policy.type: reinforce }'],
  ];
  for (const [marked, label, written] of WRITES) {
    it(`writes ${JSON.stringify(written)}`, async () => {
      const before = marked.startsWith('variants') ? BANDIT : '';
      assert.equal(await accept(before + marked, label), before + written);
    });
  }

  it('quotes what YAML would misread', async () => {
    const column = await accept(`${ON_FILE}detectors:\n  d: { type: auto, metric: "lo|" }`, 'load [ms]');
    assert.equal(parse(column).detectors.d.metric, 'load [ms]');
    assert.deepEqual(Object.keys(parse(await accept(`${BANDIT}drift:\n  - scale: { *| }`, '*.cvr')).drift[0].scale), [
      '*.cvr',
    ]);
  });

  it('starts an empty file with whole scenarios that are valid', async () => {
    writeFileSync(join(access.folder, 'metrics.csv'), 'load\n1\n2\n3\n');
    writeFileSync(join(access.folder, 'metrics.jsonl'), '{"load":1}\n{"load":2}\n');
    const whole = (await labels('|')).filter((label) => label.includes(': '));
    assert.ok(whole.length >= 3);
    for (const label of whole) assert.deepEqual(await errorsIn(await accept('|', label), access), [], label);
  });

  it('fills in every component so that it is valid as it comes', async () => {
    const slots = ['guardrails:\n  |', 'onAlarm:\n  fallback:\n    |', 'onAlarm: { adapt: | }', 'alerts:\n  - |'];
    const oneMetric = 'stream: { metrics: { x: { type: normal } } }\n';
    for (const slot of [`${oneMetric}detectors:\n  d: |`, ...slots.map((each) => BANDIT + each)]) {
      for (const label of (await labels(slot)).filter((each) => !['type', 'module'].includes(each))) {
        assert.deepEqual(await errorsIn(await accept(slot, label), access), [], `${label} in ${slot}`);
      }
    }
  });

  it('answers anywhere in mangled text, with a range on the cursor’s line', async function () {
    this.timeout(60_000);
    const sound = `${DETECTOR}drift:\n  - { at: 9, set: { T0.cvr: 0 } }\nvariants:\n  v: { policy.alpha: 2, drift.0.at: 4 }\nsweep:\n  seed: [1, 2]\nexpect:\n  regret: { max: 1 }\n`;
    const place = fc.nat(sound.length);
    const scrap = fc.constantFrom(
      '',
      '\n',
      ' ',
      '{',
      '}',
      '[',
      '"',
      ': ',
      '- ',
      '*a',
      '&a ',
      '#',
      '.',
      '? ',
      '__proto__',
      'constructor',
      '\t',
    );
    const slips = fc.array(fc.tuple(place, fc.nat(12), scrap), { maxLength: 3 });
    const property = fc.asyncProperty(slips, place, async (edits, at) => {
      const text = edits.reduce(
        (edited, [from, cut, put]) => edited.slice(0, from) + put + edited.slice(from + cut),
        sound,
      );
      const offset = Math.min(at, text.length);
      await hover(text, offset, access);
      lenses(text, []);
      const { start = offset, end = offset } = (await complete(text, offset, access)) ?? {};
      assert.ok(start <= offset && offset <= end && !text.slice(start, end).includes('\n'));
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
