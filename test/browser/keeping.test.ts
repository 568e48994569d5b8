import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { JUMP } from '../support/editor-samples';
import { eventually } from '../support/eventually';
import { useWorkbench } from '../support/workbench-suite';

const NAME = '<script>document.title="ran"</script><img src=x>';
const HOSTILE = `${JUMP.replace('Jump', `'${NAME}'`)}variants:\n  '=1+1': { drift.0.at: 100 }\n`;

describe('the installed extension: keeping', () => {
  const session = useWorkbench({ 'kept.drift.yaml': HOSTILE });
  const runRows = () => session.workbench.page.locator('.pane-body [role=treeitem][aria-level="2"]');

  async function exportAs(what: string, name: string): Promise<string> {
    await session.workbench.command('Driftlab: Export Results');
    await session.workbench.pick(what);
    await session.workbench.saveAs(join(session.folder, name));
    await session.workbench.notification(`Wrote ${name}`).waitFor();
    return String(await session.read(name));
  }

  it('shows names as text', async () => {
    const { workbench } = session;
    await workbench.openFile('kept.drift.yaml');
    await workbench.command('Driftlab: Run Scenario');
    assert.equal(await workbench.panel.locator('main[data-status=done] h1').textContent(), NAME);
  });

  it('exports a report that draws with no request', async () => {
    await exportAs('Report', 'report.html');
    const page = await session.workbench.page.context().browser()!.newPage();
    const requests: string[] = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(join(session.folder, 'report.html')).href);
    await page.locator('canvas[data-drawn]').first().waitFor();
    assert.equal(await page.locator('h1').textContent(), NAME);
    assert.equal(requests.length, 1);
    await page.close();
  });

  it('exports tables in which no name is a formula', async () => {
    const cells = Papa.parse<string[]>(await exportAs('Summary', 'summary.csv')).data.flat();
    assert.ok(cells.some((cell) => cell.endsWith('=1+1')));
    assert.ok(cells.every((cell) => !cell.startsWith('=')));
    assert.equal(JSON.parse(await exportAs('Steps', 'steps.json')).length, 400);
  });

  it('saves a chart as PNG', async () => {
    const { workbench } = session;
    await workbench.panel
      .getByRole('button', { name: /as PNG/ })
      .first()
      .click();
    await workbench.saveAs(join(session.folder, 'chart.png'));
    assert.equal((await session.read('chart.png')).toString('latin1', 1, 4), 'PNG');
  });

  it('lists runs, and compares two by their text and results', async () => {
    const { workbench } = session;
    await writeFile(join(session.folder, 'kept.drift.yaml'), HOSTILE.replace('threshold: 15', 'threshold: 24'));
    await workbench.panel.locator('main[data-status=stale]').getByRole('button', { name: 'Run again' }).click();
    await workbench.command('View: Show Driftlab');
    await eventually(async () => (await runRows().count()) === 2);

    await workbench.contextMenu(runRows().first(), 'Compare Saved Runs');
    await workbench.pick('kept.drift.yaml');
    const comparison = workbench.panel.locator('main[data-status=compare]');
    await comparison.getByText('threshold: 15').waitFor();
    await comparison.getByText('threshold: 24').waitFor();
  });

  it('reopens a run, and deletes one', async () => {
    const { workbench } = session;
    await runRows().last().click();
    await workbench.page.getByRole('tab', { name: 'Saved: kept' }).waitFor();
    await workbench.panel.locator('main[data-status=done] .verdict').waitFor();

    await workbench.contextMenu(runRows().first(), 'Delete Saved Run');
    await workbench.page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await eventually(async () => (await runRows().count()) === 1);
  });
});
