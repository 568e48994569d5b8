import { JUMP } from '../support/editor-samples';
import { useWorkbench } from '../support/workbench-suite';

describe('the installed extension: writing', () => {
  const session = useWorkbench(
    {
      'new.drift.yaml': JUMP.replace(/ {2}slow: .*\n/, ''),
      'typo.drift.yaml': JUMP.replace('metric: latency', 'metric: latncy'),
      'lenses.drift.yaml': `${JUMP}variants:\n  patient: { detectors.slow.threshold: 24 }\n`,
      'tested.drift.yaml': `${JUMP}expect:\n  detectors.slow.missed: { max: 0 }\n  detectors.slow.delay: { max: 1 }\n`,
      'saved.drift.yaml': JUMP,
    },
    { settings: { 'driftlab.runOnSave': true } },
  );
  const suggestion = (label: RegExp) =>
    session.workbench.page.locator('.suggest-widget .monaco-list-row .label-name').filter({ hasText: label }).first();
  const lens = (text: string | RegExp) =>
    session.workbench.page.locator('.codelens-decoration a').filter({ hasText: text }).first();
  const line = (text: string | RegExp) => session.workbench.editor.locator('.view-line').filter({ hasText: text });
  beforeEach(() => session.workbench.command('View: Close All Editors'));

  it("completes a component as a filled-in snippet, and the file's own metric", async () => {
    const { workbench } = session;
    const { keyboard } = workbench.page;
    await workbench.openFile('new.drift.yaml');
    await lens('Run').waitFor();
    await keyboard.press('ControlOrMeta+End');
    await keyboard.insertText('  mine: cus');
    await keyboard.press('Control+Space');
    await suggestion(/^cusum$/).click();
    await line(/mine:\s\{\stype:\scusum,\sk:\s0\.5\s\}/).waitFor();
    await keyboard.insertText('1, metric: l');
    await keyboard.press('Control+Space');
    await suggestion(/^latency$/).click();
    await line(/k:\s1,\smetric:\slatency\s\}/).waitFor();
    await workbench.page.locator('.squiggly-error').waitFor({ state: 'hidden' });
    await workbench.command('File: Revert File');
  });

  it('explains a key with its default and source, and says how soon a drift can be caught', async () => {
    const { workbench } = session;
    await workbench.openFile('saved.drift.yaml');
    await line(/at:\s200.*takes\sabout\s\d+\ssteps?\sto\scatch/).waitFor();
    await workbench.editor.getByText('k', { exact: true }).hover();
    await workbench.page
      .locator('.monaco-hover')
      .filter({ hasText: /default 0\.5.*Source: Page/s })
      .waitFor();
  });

  it('fixes a misspelt name', async () => {
    const { workbench } = session;
    await workbench.openFile('typo.drift.yaml');
    await workbench.page.locator('.squiggly-error').waitFor();
    await workbench.editor.getByText('latncy').click();
    await workbench.page.keyboard.press('ControlOrMeta+.');
    await workbench.page.locator('.action-widget .focused').getByText('Change to latency').waitFor();
    await workbench.page.keyboard.press('Enter');
    await line(/metric:\slatency,/).waitFor();
    await workbench.page.locator('.squiggly-error').waitFor({ state: 'hidden' });
    await workbench.command('File: Revert File');
  });

  it('runs one variant from its CodeLens, and sets the result beside it', async () => {
    const { workbench } = session;
    await workbench.openFile('lenses.drift.yaml');
    await lens('Run variant').click();
    // The sum gains 9.5 ± 1 a step, so it passes 24 on the third.
    await lens(/slow: delay 3 · missed 0%/).waitFor();
    await workbench.panel.locator('main[data-status=done]').getByText('after 3 steps').waitFor();
  });

  it('runs a scenario when it is saved', async () => {
    const { workbench } = session;
    await workbench.openFile('saved.drift.yaml');
    await lens('Run').waitFor();
    await workbench.page.keyboard.press('ControlOrMeta+End');
    await workbench.page.keyboard.insertText('seed: 77\n');
    await workbench.page.keyboard.press('ControlOrMeta+S');
    await workbench.panel.locator('main[data-status=done] header').getByText('seed 77').waitFor();
  });

  it('lists expectations as tests, and shows a failure at its line with the measured value', async () => {
    const { workbench } = session;
    const test = (label: string) => workbench.page.locator(`.test-explorer .monaco-list-row[aria-label*="${label}"]`);
    await workbench.command('Testing: Focus on Test Explorer View');
    await test('Jump').locator('.monaco-tl-twistie').click();
    await workbench.command('Test: Run All Tests');
    await test('detectors.slow.delay (Failed)').click();
    await test('detectors.slow.missed (Passed)').waitFor();
    await workbench.page.getByText(/^Ln 14, /).waitFor();
    await workbench.editor.locator('.peekview-title').getByText('to be at most 1, but measured 2.').waitFor();
  });
});
