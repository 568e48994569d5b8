import assert from 'node:assert/strict';
import { hints } from '../../src/language/hints';
import { hover } from '../../src/language/hover';
import { BANDIT, STREAM, unmark, useFolder } from '../support/writing';

describe('hover', () => {
  const access = useFolder();
  const at = (marked: string) => hover(unmark(marked).text, unmark(marked).offset, access);
  const CUSUM = `${STREAM}detectors:\n  slow: { type: cusum, metric: latency, k: 1 }\n`;

  const SAYS: [what: string, marked: string, expected: RegExp][] = [
    ['the units of a length', `st|eps: 100\n${STREAM}`, /^\*\*steps\*\*[^]*steps or a duration/],
    ['a default', CUSUM.replace('k: 1', '|direction: up'), /Default: `both`/],
    ['the paper behind a parameter', CUSUM.replace('k:', '|k:'), /Source: Page \(1954\)/],
    ['a component, with an example', CUSUM.replace('cusum', 'cu|sum'), /^\*\*cusum\*\*[^]*```yaml\n\{ type: cusum/],
    ['the range of a rate', BANDIT.replace('cvr', 'c|vr'), /from 0 to 1\. Required\./],
    ['where a drift starts from', `${BANDIT}drift:\n  - { at: 9, set: { T1.c|vr: 0 } }`, /T1\.cvr is 0\.12/],
    ['a dotted path in a variant', `${CUSUM}variants:\n  a: { detectors.slow.|k: 2 }`, /^\*\*k\*\*/],
    ['a dotted path in a sweep', `${CUSUM}sweep:\n  detectors.slow.|k: [1, 2]`, /^\*\*k\*\*/],
    ['an expected result', `${CUSUM}expect:\n  detectors.slow.de|lay: { max: 9 }`, /in steps\. The lower, the better/],
    ['a key above a broken line', `se|ed: 1\n${STREAM}detectors: { slow: [`, /^\*\*seed\*\*/],
  ];
  for (const [what, marked, expected] of SAYS) {
    it(`gives ${what}`, async () => assert.match((await at(marked))?.markdown ?? '', expected));
  }

  it('covers the word and no more', async () => {
    const { start, end } = (await at(`seed: 1\nrepli|cates: 5\n${STREAM}`))!;
    assert.deepEqual([start, end], [8, 18]);
  });

  it('is silent on a comment and on an unknown key', async () => {
    assert.equal(await at(`# st|eps\n${STREAM}`), undefined);
    assert.equal(await at(`st|ps: 1\n${STREAM}`), undefined);
  });

  it("makes no link or image of a user's name", async () => {
    const { markdown } = (await at(`${STREAM}expect:\n  "armShare.![x](y)|z": { max: 1 }`))!;
    assert.ok(markdown.includes(String.raw`\!\[x\]\(y)z`), markdown);
  });
});

describe('the hint on a drift', () => {
  const access = useFolder();

  it('is the information bound', async () => {
    const text = `${STREAM}drift:\n  - { at: 900, set: { latency.mean: 101 } }\ndetectors:\n  slow: { type: cusum, metric: latency, falseAlarmEvery: 10000 }\n`;
    // ln(10,000) / (1² / 2) is 18.4.
    assert.deepEqual(
      (await hints(text, access)).map(({ line, label }) => [line, label]),
      [[6, 'takes about 18 steps to catch']],
    );
  });
});
