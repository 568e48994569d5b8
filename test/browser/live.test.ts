import assert from 'node:assert/strict';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { JUMP, loadRows, ON_DATA, QUIET_CSV } from '../support/editor-samples';
import { eventually } from '../support/eventually';
import { useWorkbench } from '../support/workbench-suite';

describe('the installed extension: live', () => {
  const session = useWorkbench({
    'played.drift.yaml': JUMP.replace('steps: 400', 'steps: 4000000'),
    'followed.drift.yaml': ON_DATA,
    'load.csv': QUIET_CSV,
  });
  const status = (text: string) => session.workbench.page.locator('.statusbar').getByText(`Driftlab: ${text}`);

  it('plays a simulation, which can be paused and sped up', async () => {
    const { workbench } = session;
    await workbench.openFile('played.drift.yaml');
    await workbench.command('Driftlab: Watch');
    await workbench.panel.locator('main[data-status=live] canvas[data-drawn]').first().waitFor();
    await workbench.panel.getByRole('button', { name: 'Pause' }).click();
    await status('paused').waitFor();

    await workbench.panel.getByLabel('Speed').selectOption({ label: '1,000 steps/s' });
    await workbench.panel.getByRole('button', { name: 'Resume' }).click();
    await workbench.panel.locator('.event').first().waitFor();
    await workbench.command('View: Close All Editors');
    await status('').waitFor({ state: 'hidden' });
  });

  it('follows a growing file, with its alarm in the status bar and no notification', async () => {
    const { workbench } = session;
    await workbench.openFile('followed.drift.yaml');
    await workbench.command('Driftlab: Watch');
    await status('watching').waitFor();
    await workbench.command('View: Close All Editors');

    await appendFile(join(session.folder, 'load.csv'), loadRows(600, 601, 30));
    await status('1 open alarm').click();
    await workbench.panel.locator('.banner').getByText('Alarm open').waitFor();
    assert.equal(await workbench.notification(/alarm/i).count(), 0);
  });

  it('offers to resume after a reload, with the alarm still open', async () => {
    const { workbench } = session;
    await workbench.reload();
    await workbench.notification('followed.drift.yaml').getByRole('button', { name: 'Resume' }).click();
    await status('1 open alarm').waitFor();
    await workbench.command('Driftlab: Stop Watching');
    await eventually(async () => (await status('').count()) === 0);
  });
});
