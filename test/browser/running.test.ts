import assert from 'node:assert/strict';
import { ENDLESS, impressionLog, JUMP, STEP_CSV } from '../support/editor-samples';
import { eventually } from '../support/eventually';
import { useWorkbench } from '../support/workbench-suite';

const THROWING_MODULE = `import { defineDetector } from 'driftlab';

export default defineDetector({
  type: 'own',
  summary: 'Gives up.',
  params: {},
  example: {},
  create: () => ({ state: {}, explain: () => ({}), observe({ step }: { step: number }) {
    if (step === 100) throw new Error('out of ideas');
    return 0;
  } }),
});
`;

describe('the installed extension: running', () => {
  const session = useWorkbench({
    'typo.drift.yaml': JUMP.replace('metric: latency', 'metric: latncy'),
    'endless.drift.yaml': ENDLESS,
    'load.csv': STEP_CSV,
    'shop.csv': impressionLog('won'),
    'own.drift.yaml': JUMP.replace(/slow: .*/, 'own: { type: module, path: ./own.ts, metric: latency, threshold: 5 }'),
    'own.ts': THROWING_MODULE,
  });
  beforeEach(() => session.workbench.command('View: Close All Editors'));

  it('runs the main example from the palette and draws its charts', async () => {
    const { workbench } = session;
    await workbench.command('Driftlab: New Scenario');
    await workbench.pick('preference-drift.drift.yaml');
    await workbench.editor.getByText('replicates').first().waitFor();
    await workbench.command('Driftlab: Run Scenario');
    await workbench.panel.locator('main[data-status=done] .verdict').waitFor();

    await workbench.panel.locator('figure.chart').first().scrollIntoViewIfNeeded();
    const colours = await workbench.panel
      .locator('canvas[data-drawn]')
      .first()
      .evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
    assert.ok(colours > 10, `the chart has ${colours} colours`);
  });

  it('underlines a mistake, and leads to it from the failed run', async () => {
    const { workbench } = session;
    await workbench.openFile('typo.drift.yaml');
    await workbench.page.locator('.squiggly-error').waitFor();
    await workbench.page
      .locator('.editor-actions')
      .getByLabel(/^Run Scenario/)
      .click();
    await workbench.panel.locator('main[data-status=failed]').getByText('Did you mean "latency"?').waitFor();
    await workbench.panel.getByRole('button', { name: /typo\.drift\.yaml/ }).click();
    await workbench.page.getByText('Ln 11, Col 32').waitFor();
  });

  it("runs from the explorer's menu, shows progress, and can be cancelled", async () => {
    const { workbench } = session;
    await workbench.contextMenu(workbench.page.getByRole('treeitem', { name: 'endless.drift.yaml' }), 'Run Scenario');
    await workbench.page
      .locator('.statusbar')
      .getByText(/running \d+%/)
      .waitFor();
    await workbench.panel.getByRole('button', { name: 'Cancel' }).click();
    await workbench.panel.locator('main[data-status=cancelled]').waitFor();
  });

  it("takes a newcomer from a CSV to a calibrated alarm by the product's own buttons", async () => {
    const { workbench } = session;
    await workbench.command('Driftlab: Scan File for Drift');
    await workbench.pick('load.csv');
    await workbench.panel.getByRole('button', { name: 'Save as Scenario' }).click();
    await workbench.notification('Saved load.drift.yaml').getByRole('button', { name: 'Calibrate' }).click();
    await workbench.notification('load.drift.yaml').getByRole('button', { name: 'Run' }).click();
    await workbench.page.getByRole('tab', { name: 'Results: load' }).waitFor();
    await workbench.panel.locator('main[data-status=done] .event').getByText('10:00').first().waitFor();

    await workbench.command('File: Save All');
    await eventually(async () => /threshold: \d/.test(String(await session.read('load.drift.yaml'))));
  });

  it('creates a scenario from a log, and asks which column counts where no name says', async () => {
    const { workbench } = session;
    await workbench.contextMenu(
      workbench.page.getByRole('treeitem', { name: 'shop.csv' }),
      'Create Scenario from Data',
    );
    await workbench.page.getByPlaceholder('Which column counts purchases').waitFor();
    await workbench.pick('won');
    await workbench.notification('Created shop.drift.yaml').waitFor();
    assert.match(String(await session.read('shop.drift.yaml')), /A: .* # 200 in 2000\n.*B: .* # 1000 in 2000\n/);
  });

  it("points to the user's own line when their module throws", async () => {
    const { workbench } = session;
    await workbench.openFile('own.drift.yaml');
    await workbench.command('Driftlab: Run Scenario');
    await workbench.panel.locator('main[data-status=failed]').getByText('out of ideas').waitFor();
    await workbench.panel.getByRole('button', { name: /^own\.ts:/ }).click();
    await workbench.page.getByText(/^Ln 9, Col/).waitFor();
  });

  it('has a walkthrough', async () => {
    const { workbench } = session;
    await workbench.command('Welcome: Open Walkthrough');
    await workbench.pick('Get started with Driftlab');
    await workbench.page.getByRole('heading', { name: 'Calibrate an alarm' }).first().waitFor();
  });
});
