import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { JUMP } from '../support/editor-samples';
import { useWorkbench } from '../support/workbench-suite';

describe('the installed extension: trust', () => {
  /** The Authorization header of each request. */
  const requests: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    requests.push(request.headers.authorization);
    response.writeHead(400, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ status: 'error', errorType: 'bad_data', error: 'the stand-in was reached' }));
  });
  const url = () => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  before(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  after(() => void server.close());

  const session = useWorkbench(
    () => ({
      'simulated.drift.yaml': JUMP,
      'server.drift.yaml': `data: { type: prometheus, url: "${url()}", queries: { load: up }, from: now-1h, every: 1m }
detectors:
  busy: { type: auto, metric: load }
`,
    }),
    { untrusted: true },
  );

  it('simulates in Restricted Mode', async () => {
    const { workbench } = session;
    await workbench.page.locator('.statusbar').getByText('Restricted Mode').waitFor();
    await workbench.openFile('simulated.drift.yaml');
    await workbench.command('Driftlab: Run Scenario');
    await workbench.panel.locator('main[data-status=done]').waitFor();
  });

  it('makes no request in Restricted Mode, to check, run, calibrate or watch', async () => {
    const { workbench } = session;
    for (const command of ['Run Scenario', 'Watch']) {
      await workbench.command('View: Close All Editors');
      await workbench.openFile('server.drift.yaml');
      await workbench.command(`Driftlab: ${command}`);
      await workbench.panel.locator('main[data-status=failed]').getByText(/trust/i).first().waitFor();
    }
    await workbench.command('Driftlab: Calibrate Thresholds');
    await workbench.notification(/trust/i).waitFor();
    assert.deepEqual(requests, []);
  });

  it('reaches the server, with its token, once the workspace is trusted', async () => {
    const { workbench } = session;
    await workbench.command('Workspaces: Manage Workspace Trust');
    await workbench.page.getByRole('button', { name: 'Trust', exact: true }).click();
    await workbench.page.locator('.statusbar').getByText('Restricted Mode').waitFor({ state: 'hidden' });
    // The trust editor can open as a modal one, which covers the way to the palette.
    for (const close of await workbench.page.locator('.monaco-modal-editor-block .codicon-close:visible').all())
      await close.click();
    await workbench.command('View: Close All Editors');
    await workbench.openFile('server.drift.yaml');

    await workbench.command('Driftlab: Set Credentials');
    await workbench.page.getByText('The server that they are for').waitFor();
    await workbench.answer(`${url()}/any/path`);
    await workbench.pick('Token');
    await workbench.page.getByText('Token for').waitFor();
    await workbench.answer('sesame');
    await workbench.notification('secret storage').waitFor();

    await workbench.command('Driftlab: Run Scenario');
    await workbench.panel.getByText('the stand-in was reached').waitFor();
    assert.deepEqual([...new Set(requests)], ['Bearer sesame']);
  });
});
