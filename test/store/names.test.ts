import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { stringify } from 'yaml';
import { folderWith } from '../support/cli';
import { output } from '../support/package';
import { useStage } from '../view/stage';

const SCRIPT = '</script></title><script>alert(1)</script><img src=x>';
const FORMULA = '=SUM(1,2)';

describe('names that look like code', () => {
  const stage = useStage();
  let folder: string;

  before(() => {
    const scenario = {
      name: SCRIPT,
      steps: 50,
      replicates: 2,
      environment: { type: 'bernoulli', arms: { [FORMULA]: { p: 0.5 }, [SCRIPT]: { p: 0.5 } } },
      policy: { type: 'random' },
      detectors: { [SCRIPT]: { type: 'page-hinkley', delta: 0, threshold: 1 } },
      variants: { [FORMULA]: { seed: 2 }, [SCRIPT]: { seed: 3 } },
    };
    folder = folderWith({ 'a.drift.yaml': stringify(scenario) });
    output(folder, 'run', 'a.drift.yaml', '--out', 'out');
    output(folder, 'export', 'steps', 'out', '--out', 'out/steps.csv');
  });

  it('stay text in each CSV', () => {
    for (const name of ['summary', 'outcomes', 'steps']) {
      const cells = Papa.parse(readFileSync(join(folder, 'out', `${name}.csv`), 'utf8')).data.flat();
      assert.ok(cells.includes(`'${FORMULA}`) && cells.includes(SCRIPT), name);
      assert.ok(!cells.some((cell) => cell.startsWith('=')), name);
    }
  });

  it('stay text in the report, which needs no other file', async () => {
    const { page } = stage();
    const [dialogs, requests] = [[], []];
    page.on('dialog', (dialog) => (dialogs.push(dialog.message()), dialog.dismiss()));
    page.on('request', (request) => requests.push(request.url()));
    const url = pathToFileURL(join(folder, 'out/report.html')).href;
    await page.goto(url);
    await stage().sees(SCRIPT, 'h1');
    for (const name of [SCRIPT, FORMULA]) await stage().sees(name, '.variants');
    assert.deepEqual([await page.title(), await page.locator('img').count()], [SCRIPT, 0]);
    assert.deepEqual([dialogs, requests], [[], [url]]);
  });
});
