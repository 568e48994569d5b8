import assert from 'node:assert/strict';
import { JUMP } from '../support/editor-samples';
import { eventually } from '../support/eventually';
import { useWorkbench } from '../support/workbench-suite';

const LONG = JUMP.replace('steps: 400', 'steps: 40000').replace('at: 200', 'at: 20000');

describe('the installed extension: reading', () => {
  const session = useWorkbench({ 'long.drift.yaml': LONG }, { viewport: { width: 1100, height: 1000 } });
  const chart = () => session.workbench.panel.locator('.lanes figure.chart').first();
  const bucketSteps = async () => Number(await chart().getAttribute('data-bucket-steps'));

  it('runs by its key, and fits a narrow panel', async () => {
    const { workbench } = session;
    await workbench.openFile('long.drift.yaml');
    await workbench.page.keyboard.press('ControlOrMeta+Enter');
    await workbench.panel.locator('main[data-status=done]').waitFor();
    const [page, window] = await workbench.panel
      .locator('html')
      .evaluate((html) => [html.scrollWidth, html.clientWidth]);
    assert.ok(window < 420 && page <= window, `${page} px in a panel of ${window}`);
  });

  it('reveals the lines behind a result', async () => {
    const { workbench } = session;
    await workbench.panel
      .locator('.figure')
      .filter({ hasText: /false alarm/i })
      .click();
    await workbench.page.getByText(/^Ln 10, .* selected/).waitFor();
  });

  it('links the cursor across charts', async () => {
    await chart().locator('canvas').hover();
    await eventually(async () => (await session.workbench.panel.locator('.cursor').count()) > 1);
  });

  it('zooms by keyboard down to exact steps', async () => {
    assert.ok((await bucketSteps()) > 1);
    // The zoom is about the cursor or, with none, about the middle, where the change is.
    await session.workbench.panel.locator('h1').hover();
    for (let press = 0; press < 8; press++) await chart().locator('canvas').press('+');
    await eventually(async () => (await bucketSteps()) === 1);
  });

  it('shows a chosen replicate, and the raw rows around an event', async () => {
    const { panel } = session.workbench;
    await panel.getByLabel('Replicate number').fill('5');
    await panel.getByLabel('Replicate number').press('Enter');
    await chart().getByText('replicate 5').waitFor();
    await panel.locator('.event').first().click();
    await panel.locator('table.rows').getByText('20,001').waitFor();
  });

  it('comes back as it was after a reload of the window', async () => {
    const { workbench } = session;
    await workbench.reload();
    await workbench.panel.locator('main[data-status=done]').waitFor();
    await chart().getByText('replicate 5').waitFor();
    await eventually(async () => (await bucketSteps()) === 1);
  });

  it('redraws in the colours of each theme', async () => {
    const { workbench } = session;
    const picture = () =>
      chart()
        .locator('canvas')
        .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    await chart().scrollIntoViewIfNeeded();
    for (const [theme, kind] of [
      ['Dark Modern', 'vscode-dark'],
      ['Light High Contrast', 'vscode-high-contrast-light'],
    ]) {
      const before = await picture();
      await workbench.command('Preferences: Color Theme');
      await workbench.page.keyboard.type(theme);
      await workbench.pick(theme);
      await workbench.panel.locator(`body.${kind}`).waitFor();
      await eventually(async () => (await picture()) !== before);
    }
  });

  it('says when the result is stale, and runs again', async () => {
    const { workbench } = session;
    await workbench.editor.click();
    await workbench.page.keyboard.press('ControlOrMeta+End');
    await workbench.page.keyboard.insertText('seed: 9');
    await workbench.panel.locator('main[data-status=stale]').getByRole('button', { name: 'Run again' }).click();
    await workbench.panel.locator('main[data-status=done]').waitFor();
  });
});
