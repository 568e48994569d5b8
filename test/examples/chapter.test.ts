import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { CHAPTER_EXAMPLES, CHAPTER_PAGE, runExample } from '../../scripts/chapter-page';
import type { VariantResult } from '../../src/results/result';

const variantsOf = (example: string): VariantResult[] => runExample(`${example}.drift.yaml`).variants;

describe('the chapter’s examples', () => {
  for (const file of readdirSync(CHAPTER_EXAMPLES)) {
    it(`${file} meets its expectations, and the page links to it`, () => {
      for (const { label, expectations } of runExample(file).variants) {
        assert.ok(expectations.length > 0 && expectations.every(({ passed }) => passed), label);
      }
      assert.ok(readFileSync(CHAPTER_PAGE, 'utf8').includes(`/${file})`));
    });
  }

  it('keep Delta-Rank at or under each limit', () => {
    for (const { label, sweep, guardrails } of [...variantsOf('guardrail-sweep'), ...variantsOf('ex-10-2-stability')]) {
      assert.ok(guardrails.stability.value.mean! <= Number(sweep['guardrails.stability.max']), label);
    }
  });

  it('still learn under every limit above 0', () => {
    for (const { label, sweep, summary } of variantsOf('guardrail-sweep')) {
      assert.equal(summary.reward.mean! > 2, sweep['guardrails.stability.max'] !== 0, label);
    }
  });

  it('find that a limit of 0.3 costs nothing by set, little on the mean, and all learning on each step', () => {
    const reward = (label: string) =>
      variantsOf('ex-10-2-stability').find((variant) => variant.label === label)!.summary.reward.mean!;
    const free = reward('base, max 1');
    assert.equal(reward('by-set, max 0.3'), free);
    assert.ok(reward('base, max 0.3') > 0.95 * free);
    // T0 earns 0.05 × 50 × 0.4.
    assert.ok(Math.abs(reward('each-step, max 0.3') - 1) < 0.05);
  });

  it('find that doubling a low rate helps and doubling a high one hurts', () => {
    const [low, , high] = variantsOf('ex-10-5-boost').filter(({ name }) => name === 'double-for-good');
    assert.ok(low.differences!.results.regret.high! < 0);
    assert.ok(high.differences!.results.regret.low! > 0);
  });

  it('find that the best rate grows with the speed of drift', () => {
    const byRegret = variantsOf('ex-10-5-best-rate').toSorted(
      (a, b) => a.summary.regret.mean! - b.summary.regret.mean!,
    );
    const [slow, faster, fastest] = ['base', 'faster', 'fastest'].map((speed) =>
      Number(byRegret.find(({ name }) => name === speed)!.sweep['policy.rate']),
    );
    assert.ok(slow < faster && faster < fastest, `${slow}, ${faster}, ${fastest}`);
  });
});
