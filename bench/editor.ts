import { execFileSync } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { missingTools, PROJECT } from '../test/support/editor-tools';
import { findExtensionHost } from '../test/support/extension-host';
import { Workbench } from '../test/support/workbench';

const EXAMPLE = 'preference-drift.drift.yaml';

/** Takes no time to run, so it shows what opening a panel costs. */
const TRIVIAL = 'steps: 100\nstream: { metrics: { x: { type: normal } } }\n';

/** From the key press to a chart on screen, and to the end of the run, in a window that has run nothing yet. */
async function firstRun(folder: string, text: string): Promise<{ chart: number; done: number; activation: number }> {
  await writeFile(join(folder, EXAMPLE), text);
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
        await workbench.page.waitForTimeout(100);
      }
      return performance.now() - start;
    };
    await workbench.page.keyboard.press('ControlOrMeta+Enter');
    const [chart, done] = [await shown('canvas[data-drawn]'), await shown('main[data-status=done]')];
    await workbench.command('Developer: Show Running Extensions');
    const entry = workbench.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Driftlab' });
    return { chart, done, activation: Number(/Activation: (\d+)/.exec(await entry.innerText())?.[1]) };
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
    const { chart, done, activation } = await firstRun(
      folder,
      await readFile(join(PROJECT, 'examples', EXAMPLE), 'utf8'),
    );
    const trivial = await firstRun(folder, TRIVIAL);
    const row = (ms: number, target?: number): object => ({ ms: Math.round(ms), target: target ?? '' });
    console.table({
      'activation, as VS Code reports it': row(activation, 100),
      'with the wait for a host that is starting': row(timings.activation),
      'diagnostics after an edit': row(timings.diagnostics, 50),
      'the same, during a run': row(timings.diagnosticsInRun, 50),
      "main example's first chart": row(chart, 1000),
      'its last replicate': row(done),
      "a trivial scenario's first chart": row(trivial.chart),
      cancel: row(timings.cancel, 200),
      'a small run straight after, on new workers': row(timings.nextRun),
      'longest stall of the host': row(timings.stall, 50),
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
