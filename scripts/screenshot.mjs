// Takes the README's picture: the main example, run in real VS Code.
import { resolve } from 'node:path';
import { require } from 'tsx/cjs/api';

await import('./package.mjs');
const { Workbench } = require('../test/support/workbench.ts', import.meta.url);

const workbench = await Workbench.open({
  folder: resolve('examples'),
  viewport: { width: 1500, height: 940 },
  settings: { 'workbench.colorTheme': 'Default Dark Modern', 'editor.fontSize': 12, 'editor.wordWrap': 'on' },
});
try {
  await workbench.openFile('preference-drift.drift.yaml');
  await workbench.command('View: Toggle Primary Side Bar Visibility');
  await workbench.command('Driftlab: Run Scenario');
  await workbench.panel.locator('main[data-status=done] canvas[data-drawn]').first().waitFor();
  await workbench.page.mouse.move(0, 0);
  await workbench.page.waitForTimeout(1000);
  await workbench.page.screenshot({ path: 'media/screenshot.png' });
} finally {
  await workbench.close();
}
