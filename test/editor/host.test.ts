import { Test } from 'mocha';
import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findExtensionHost } from '../support/extension-host';
import { OUTCOMES_FILE, type Outcome } from './outcomes';

describe('in a real extension host', function () {
  let outcomes: Outcome[] = [];

  // Each test that ran inside the host becomes one here, so that it is listed and counted with the rest.
  before(async function () {
    this.timeout(900_000);
    const host = await findExtensionHost();
    if (!host) this.skip();
    const folder = await mkdtemp(join(tmpdir(), 'driftlab-workspace-'));
    try {
      await host(join(__dirname, 'index.ts'), folder);
      outcomes = JSON.parse(await readFile(join(folder, OUTCOMES_FILE), 'utf8'));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
    for (const { title, failure } of outcomes) {
      this.test!.parent!.addTest(new Test(title, () => assert.ok(failure === undefined, failure)));
    }
  });

  it('runs the suites', () => assert.notEqual(outcomes.length, 0));
});
