import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { missingTools, PROJECT } from './editor-tools';
import { eventually } from './eventually';
import { Workbench, type WorkbenchOptions } from './workbench';

export interface Session {
  workbench: Workbench;
  folder: string;
  /** A file of the workspace, once the editor has written it. */
  read(name: string): Promise<Buffer>;
}

/**
 * Gives the enclosing `describe` one VS Code on a workspace of these files, or skips it. A test fails on any error in a
 * webview, and a failure leaves a picture in out/.
 */
export function useWorkbench(
  files: Record<string, string> | (() => Record<string, string>),
  options?: Omit<WorkbenchOptions, 'folder'>,
): Session {
  const session = {
    read: (name) => eventually(() => readFile(join(session.folder, name)).then((bytes) => bytes.length > 0 && bytes)),
  } as Session;

  before(async function () {
    this.timeout(300_000);
    const missing = missingTools();
    if (missing) {
      console.log(missing);
      this.skip();
    }
    session.folder = await mkdtemp(join(tmpdir(), 'driftlab-workspace-'));
    for (const [name, text] of Object.entries(typeof files === 'function' ? files() : files)) {
      await writeFile(join(session.folder, name), text);
    }
    session.workbench = await Workbench.open({ ...options, folder: session.folder });
  });

  beforeEach(function () {
    this.currentTest!.timeout(600_000);
  });

  afterEach(async function () {
    if (this.currentTest!.state === 'failed') {
      const name = this.currentTest!.title.replace(/\W+/g, '-');
      await session.workbench.page.screenshot({ path: join(PROJECT, 'out', `${name}.png`) });
    }
    assert.deepEqual(session.workbench.webviewErrors.splice(0), []);
  });

  after(async () => {
    await session.workbench?.close();
    if (session.folder) await rm(session.folder, { recursive: true, force: true });
  });
  return session;
}
