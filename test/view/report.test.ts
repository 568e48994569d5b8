import assert from 'node:assert/strict';
import type { PanelState } from '../../src/protocol';
import type { VariantResult } from '../../src/results/result';
import { alarmAt, detector, estimate, viewOf, type World } from './fixtures';
import { plain, useStage } from './stage';

const world: World = { steps: 100, columns: [{ name: 'x', role: 'metric', at: (step) => step }] };

function done(...args: Parameters<typeof viewOf>): PanelState {
  return { status: 'done', name: 'a', view: viewOf(...args) };
}

function withDelay(size: number, delay: number, margin: number): Partial<VariantResult> {
  return {
    label: `size ${size}`,
    sweep: { size },
    detectors: { watcher: detector({ delay: estimate(delay, margin) }) },
  };
}

describe('a report', () => {
  const stage = useStage({ viewport: { width: 360, height: 900 } });

  for (const name of [
    '</script></title><script>document.title="ran"</script><img src=x>',
    '__proto__',
    'constructor',
  ]) {
    it(`keeps the name ${name} as text`, async () => {
      const named: World = {
        steps: 100,
        columns: (['metric', 'evidence', 'guardrail'] as const).map((role) => ({ name, role, at: (step) => step })),
        events: [alarmAt(50, { detector: name, metric: name })],
      };
      const variant = {
        name,
        detectors: Object.fromEntries([
          [name, detector({ metrics: [name], findings: Object.fromEntries([[name, [name]]]) })],
        ]),
        guardrails: Object.fromEntries([[name, { type: 'slo', value: estimate(1), active: estimate(0) }]]),
      };
      await stage().report(done(named, [variant, {}], name), name);
      const { page } = stage();
      await page.locator('.event').click();
      for (const place of ['h1', 'select, .segments', 'figcaption', '.event', 'article h3', 'table.rows th'])
        await stage().sees(name, place);
      assert.equal(await page.title(), name);
      assert.equal(await page.locator('main script, img').count(), 0);
      assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
    });
  }

  it('offers nothing that needs the editor, and saves a chart by itself', async () => {
    await stage().report(done(world, [{ replicates: 5, detectors: { watcher: detector() } }]));
    const { page } = stage();
    await page.locator('canvas[data-drawn]').waitFor();
    assert.equal(await page.getByRole('button', { name: /Run again|Export|Worst|Delay/ }).count(), 0);
    const [download] = await Promise.all([page.waitForEvent('download'), stage().press('Save x as PNG')]);
    assert.equal(download.suggestedFilename(), 'x.png');
  });

  it('marks a paired difference as better, worse or a tie', async () => {
    const variants = [-5, 5, 1].map((change) => ({
      name: `by ${change}`,
      detectors: { watcher: detector() },
      differences: { against: 'base', results: { 'detectors.watcher.delay': estimate(change, 2) } },
    }));
    await stage().report(done(world, [{ detectors: { watcher: detector() } }, ...variants]));
    const changes = await stage().page.locator('.variants small span:has-text("±")').allInnerTexts();
    assert.deepEqual(changes.map(plain), ['✓ −5 ± 2', '✕ +5 ± 2', '≈ +1 ± 2']);
  });

  it('gives no credit for a shorter delay that chance explains', async () => {
    const chance = { delay: estimate(7, 1), missed: estimate(0), verdict: 'no-better' } as const;
    const noisy = {
      name: 'noisy',
      detectors: { watcher: detector({ delay: estimate(7, 1), chance }) },
      differences: { against: 'base', results: { 'detectors.watcher.delay': estimate(-5, 2) } },
    };
    await stage().report(done(world, [{ detectors: { watcher: detector() } }, noisy]));
    await stage().sees(/^7\.0no better than chance$/, '.variants td');
  });

  it('names the best point of a sweep, and tells ties from losers', async () => {
    await stage().report(done(world, [withDelay(1, 30, 1), withDelay(2, 10, 1), withDelay(3, 10.5, 1)]));
    const sweep = stage().page.getByRole('region', { name: 'Sweep' });
    assert.match(
      (await sweep.locator('canvas').getAttribute('aria-label'))!,
      /delay against size, for 3 variants\. Best: size 2\./,
    );
    assert.deepEqual(await sweep.locator('.legend li').allInnerTexts(), ['best', 'tie within the interval', 'worse']);
  });

  it('answers a drill with the smallest drop caught, and when', async () => {
    const drill = (factor: number, delay90: number | null) => ({
      label: `cvr ${factor}`,
      sweep: { 'drift.0.scale.cvr': factor },
      stepMs: 3_600_000,
      detectors: { watcher: detector({ delay90 }) },
      differences: { against: 'cvr 0.99', results: { 'detectors.watcher.delay': estimate(-5, 2) } },
    });
    await stage().report(done(world, [drill(0.99, null), drill(0.5, 2), drill(0.95, 20), drill(0.9, 6)]));
    const { page } = stage();
    assert.equal(
      await page.locator('.overall').innerText(),
      '9 times in 10, a drop of 5% is caught within 20 h, a drop of 10% within 6 h, a drop of 50% within 2 h. Not so a drop of 1%.',
    );
    const section = page.getByRole('region', { name: 'Drill' });
    assert.match((await section.locator('canvas').getAttribute('aria-label'))!, /^a drop of 5% within 20 h; /);
    assert.match(await section.innerText(), /Smallest drop caught[^]*Missed more than once in ten.*cvr 0\.99/);
    assert.equal(await page.getByRole('img', { name: 'better', exact: true }).count(), 0);
  });

  it('says what a response is worth, and that a reward which never fell recovered at once', async () => {
    const names = ['bestReward', 'regretAfterChange', 'guardrailRegret', 'fallbacks', 'recovery', 'unrecovered'];
    const summary = Object.fromEntries(names.map((name) => [name, estimate(0)]));
    const money = {
      incidentsPerYear: 4,
      savedPerIncident: estimate(1000, 30),
      costPerFalseAlarm: estimate(50, 3),
      falseAlarmsPerYear: estimate(12, 3),
      netPerYear: estimate(3400, 300),
    };
    await stage().report(done(world, [{ source: 'environment', summary, money }]));
    await stage().sees(/^Recoveryat once/, '.figure');
    await stage().sees(/incident1,000 ± 30 × 4 a year.*false alarm50 ± 3 × 12 ± 3 a year.*year3,400 ± 300/, 'section');
  });

  it('lists a thousand variants a few at a time, and sorts them all', async () => {
    await stage().report(
      done(
        world,
        Array.from({ length: 1000 }, (_, size) => withDelay(size, 5 + Math.abs(size - 700), 0.1)),
      ),
    );
    const names = stage().page.locator('.variants tbody th');
    assert.equal(await names.count(), 12);
    await stage().press('watcher: delay (steps)');
    await stage().sees('size 700', '.variants tbody tr:first-child');
  });

  it('draws only the charts that are near the screen, those that alarmed first', async () => {
    const columns = Array.from({ length: 50 }, (_, i) => ({ ...world.columns[0], name: `m${i}` }));
    await stage().report(done({ ...world, columns, events: [alarmAt(50, { metric: 'm37' })] }));
    const { page } = stage();
    await page.locator('canvas[data-drawn]').first().waitFor();
    assert.equal(await page.locator('figcaption h3').first().innerText(), 'm37');
    assert.ok((await page.locator('canvas[data-drawn]').count()) < 8);
    await page.locator('canvas').last().scrollIntoViewIfNeeded();
    await page.locator('figure').last().locator('canvas[data-drawn]').waitFor();
  });

  it('names the most served of 200 arms and sums the rest', async () => {
    const arms = Array.from({ length: 200 }, (_, i) => ({ name: `A${i}`, role: 'arm' as const, at: () => i / 19_900 }));
    await stage().report(done({ ...world, columns: arms }));
    const legend = await stage().page.locator('.legend li').allInnerTexts();
    assert.deepEqual(legend, ['A194', 'A195', 'A196', 'A197', 'A198', 'A199', '194 others']);
    // 0 + 1 + … + 193 is 18,721 of 19,900.
    assert.match((await stage().page.locator('canvas').getAttribute('aria-label'))!, /194 others: starts at 94%/);
  });
});
