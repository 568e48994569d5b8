import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { assertSound, STREAM } from '../support/checking';
import { CLI, folderWith } from '../support/cli';

const many = (count: number, each: (index: number) => unknown, between = ', '): string =>
  Array.from({ length: count }, (_, index) => each(index)).join(between);
const arms = (count: number): string =>
  `policy: { type: random }\nenvironment: { type: bernoulli, arms: { ${many(count, (i) => `a${i}: { p: 0.1 }`)} } }\n`;
const metrics = (count: number): string =>
  `stream: { metrics: { ${many(count, (i) => `m${i}: { type: normal }`)} } }\n`;
const sweep = (count: number, ...keys: string[]): string =>
  `sweep: { ${keys.map((key) => `${key}: [${many(count, (i) => i + 1)}]`).join(', ')} }\n`;

const PAST: Record<string, [string, RegExp]> = {
  size: [STREAM + '#'.repeat(1_000_000), /1000000 characters at most/],
  'nesting in brackets': [`${STREAM}name: ${'['.repeat(100_000)}`, /32 deep at most/],
  'nesting by indentation': [STREAM + many(900, (i) => `${' '.repeat(i)}a:`, '\n'), /32 deep at most/],
  'aliases within aliases': [
    `a0: &a0 [1]\n${many(12, (i) => `a${i + 1}: &a${i + 1} [${many(9, () => `*a${i}`)}]`, '\n')}`,
    /expand 1000 times at most/,
  ],
  aliases: [`a: &a 1\nb: [${many(20_000, () => '*a')}]`, /expand 1000 times at most/],
  keys: [many(10_001, (i) => `k${i}: 1`, '\n'), /10000 keys at most/],
  arms: [arms(1001), /limit is 1000\./],
  metrics: [metrics(501), /limit is 500\./],
  steps: [`${STREAM}steps: 1e12`, /at most 2000000000/],
  'sweep size': [STREAM + sweep(1000, 'seed', 'steps', 'replicates'), /1000000000 variants, and the limit is 10000/],
  'sweep size of a large scenario': [arms(1000) + sweep(9000, 'seed'), /1003 values the limit is 997/],
  runs: [`${STREAM}replicates: 1000000\n${sweep(6, 'seed')}`, /6000000 runs in all/],
  changes: [`${STREAM}steps: 1e9\ndrift: [{ every: 2, set: { x.mean: 1 } }]`, /100000 changes at most/],
};

describe('the limits on a scenario', () => {
  for (const [limit, [text, message]] of Object.entries(PAST)) {
    it(`refuse one past that on ${limit}, within a heap of 128 MB`, () => {
      const file = join(folderWith({ 'a.drift.yaml': text }), 'a.drift.yaml');
      const { status, stderr } = spawnSync(process.execPath, ['--max-old-space-size=128', CLI, 'run', file], {
        encoding: 'utf8',
        timeout: 30_000,
      });
      assert.match(stderr, /^\S+a\.drift\.yaml:\d+:\d+: error: .*\n$/);
      assert.match(stderr, message);
      assert.equal(status, 2);
    });
  }

  it('admit one that is at them', async () => {
    await assertSound(arms(1000));
    await assertSound(metrics(500));
    assert.equal((await assertSound(STREAM + sweep(100, 'seed', 'steps'))).variants.length, 10_000);
  });
});
