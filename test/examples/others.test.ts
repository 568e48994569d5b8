import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunResult } from '../../src/results/result';
import { check } from '../support/checking';
import { driftlab } from '../support/cli';
import { run } from '../support/running';

const ROOT = join(__dirname, '../..');
const filesIn = (folder: string, pattern: RegExp): string[] =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));

describe('the examples beside the chapter’s', () => {
  for (const file of filesIn('examples', /^(?!chapter\b).*\.drift\.yaml$/)) {
    it(`${file} meets its expectations`, function () {
      this.timeout(180_000);
      const { status, stdout, stderr } = driftlab(ROOT, 'run', file, '--json');
      assert.equal(status, 0, stderr);
      for (const { label, expectations } of (JSON.parse(stdout) as RunResult).variants)
        assert.ok(expectations.length > 0, label);
    });
  }
});

describe('the scenarios in the docs', () => {
  const pages = [...readdirSync(ROOT).filter((name) => name === 'README.md'), ...filesIn('docs', /\.md$/)];
  for (const page of pages) {
    const blocks = [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```yaml\n([^]*?)^```/gm)];
    const scenarios = blocks.map(([, text]) => text).filter((text) => /^(environment|stream|data):/m.test(text));
    scenarios.forEach((text, index) => {
      // Those that name a reader's own file or server can only be checked.
      const simulated = !/^data:|type: module/m.test(text);
      it(`${page}, number ${index + 1}, ${simulated ? 'runs and meets its expectations' : 'is sound'}`, async () => {
        const { diagnostics } = await (simulated ? run(text) : check(text));
        assert.deepEqual(
          diagnostics.filter(({ code }) => code !== 'missing-file').map(({ message }) => message),
          [],
        );
      });
    });
  }
});
