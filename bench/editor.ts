import { execFileSync } from 'node:child_process';
import { copyFile, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { missingTools, PROJECT } from '../test/support/editor-tools';
import { findExtensionHost } from '../test/support/extension-host';
import { Workbench } from '../test/support/workbench';

const EXAMPLE = 'preference-drift.drift.yaml';

/** From the key press to a chart on screen, and to the end of the run, in a window that has run nothing yet. */
async function firstRun(folder: string): Promise<{ chart: number; done: number }> {
  await copyFile(join(PROJECT, 'examples', EXAMPLE), join(folder, EXAMPLE));
  const workbench = await Workbench.open({ folder });
  try {
    await workbench.openFile(EXAMPLE);
    await workbench.page.locator('.codelens-decoration a').first().waitFor();
    // As long as it takes to glance at the file; the window is still starting up.
    await workbench.page.waitForTimeout(3000);
    const start = performance.now();
    // Playwright's own waits back off to half a second.
    const shown = async (selector: string): Promise<number> => {
      while (
        (await workbench.panel
          .locator(selector)
          .count()
          .catch(() => 0)) === 0
      ) {
        await workbench.page.waitForTimeout(25);
      }
      return performance.now() - start;
    };
    await workbench.page.keyboard.press('ControlOrMeta+Enter');
    return { chart: await shown('canvas[data-drawn]'), done: await shown('main[data-status=done]') };
  } finally {
    await workbench.close();
  }
}

export async function run(): Promise<void> {
  const missing = missingTools();
  if (missing) return console.log(missing);
  execFileSync(process.execPath, ['scripts/package.mjs'], { cwd: PROJECT, stdio: 'ignore' });
  const folder = await mkdtemp(join(tmpdir(), 'driftlab-bench-'));
  try {
    const host = (await findExtensionHost())!;
    await host(join(__dirname, 'support/editor-probe.ts'), folder);
    const timings = JSON.parse(await readFile(join(folder, 'timings.json'), 'utf8'));
    const { chart, done } = await firstRun(folder);
    const row = (ms: number, target?: number): object => ({ ms: Math.round(ms), target: target ?? '' });
    console.table({
      activation: row(timings.activation, 100),
      'diagnostics after an edit': row(timings.diagnostics, 50),
      'the same, during a run': row(timings.diagnosticsInRun, 50),
      "main example's first chart": row(chart, 1000),
      'its last replicate': row(done),
      cancel: row(timings.cancel, 200),
      'a small run straight after, on new workers': row(timings.nextRun),
      'longest stall of the host': row(timings.stall, 50),
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
