import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import type { PanelState } from '../../src/protocol';
import { alarmAt, detector, traceOf, viewOf, type World } from './fixtures';
import { useStage, type TraceMessage } from './stage';

/** x is the step itself, plus a million for each replicate after the first. */
const world: World = {
  steps: 20_000,
  columns: [
    { name: 'x', role: 'metric', at: (step, replicate) => step + 1e6 * replicate },
    { name: 'watcher', role: 'evidence', limits: [5], at: (step) => step % 7 },
  ],
  events: [alarmAt(5000)],
};
const done: PanelState = {
  status: 'done',
  name: 'a.drift.yaml',
  view: viewOf(world, [{ replicates: 20, worstReplicate: 6, detectors: { watcher: detector() } }]),
};

describe('the charts of a run', () => {
  const stage = useStage();
  const canvas = (): Locator => stage().page.locator('.lanes canvas[data-drawn]').first();
  const open = (): Promise<void> => stage().panel(done, (request) => traceOf(world, request));
  const exact = (): Promise<void> => stage().page.locator('figure[data-bucket-steps="1"]').first().waitFor();
  const visibleSteps = async (): Promise<number[]> =>
    /Steps ([\d,]+) to ([\d,]+)/
      .exec(await stage().page.locator('.hint').innerText())!
      .slice(1)
      .map((step) => Number(step.replaceAll(',', '')));

  async function drag(from: number, to: number): Promise<void> {
    const { x, y, width } = (await canvas().boundingBox())!;
    const { mouse } = stage().page;
    await mouse.move(x + from * width, y + 50);
    await mouse.down();
    await mouse.move(x + to * width, y + 50, { steps: 4 });
    await mouse.up();
  }

  it('bring the exact steps of what is dragged over, pan with Shift, and show all on a double click', async () => {
    await open();
    await drag(0.5, 0.53);
    await exact();
    const [first, last] = await visibleSteps();
    const { from, to } = (await stage().last('trace'))!;
    assert.ok(from <= first && last < to && to - from < 1000, `asked for ${from} to ${to} to show ${first} to ${last}`);

    await stage().page.keyboard.down('Shift');
    await drag(0.7, 0.3);
    await stage().page.keyboard.up('Shift');
    const [pannedFirst, pannedLast] = await visibleSteps();
    assert.ok(pannedFirst > first + 100 && Math.abs(pannedLast - pannedFirst - (last - first)) <= 1);

    await canvas().dblclick();
    await stage().sees('Steps 0 to 19,999');
  });

  it('zoom and read every chart at one step by keyboard', async () => {
    await open();
    for (const key of ['+', '+', '+', '+', '+']) await canvas().press(key);
    await exact();
    // Five halvings about 9,999.5 leave 312.48 on each side.
    assert.deepEqual(await visibleSteps(), [9688, 10_311]);
    for (const key of ['Home', 'ArrowRight']) await canvas().press(key);
    await stage().sees('step 9,689', '.cursor');
    assert.deepEqual(await stage().page.locator('.readout b').allInnerTexts(), ['9,689', String(9689 % 7)]);
  });

  it('say in words what they show', async () => {
    await stage().report({ status: 'done', name: 'a', view: viewOf({ ...world, steps: 10, events: [alarmAt(4)] }) });
    assert.equal(
      await stage().page.locator('canvas').nth(1).getAttribute('aria-label'),
      'Evidence: watcher, steps 0 to 9. evidence: starts at 0, ends at 2, ranges from 0 to 6. threshold 5. 1 alarm',
    );
  });

  it('show the raw rows around an event, in the worst replicate', async () => {
    await open();
    await stage().press('Worst');
    await stage().sees('replicate 7', 'figcaption');
    await stage().page.locator('.event').click();
    await stage().sees('6005000', 'table.rows tr[aria-current=true]');
    const steps = await stage().page.locator('table.rows td:first-child').allInnerTexts();
    assert.deepEqual([steps.length, steps[0], steps.at(-1)], [21, '4,990', '5,010']);
  });

  it('keep their zoom and replicate through a reload, but not for another scenario', async () => {
    await open();
    await stage().press('Worst');
    await stage().press('Zoom in');
    await stage().page.reload();
    await stage().sees('replicate 7', 'figcaption');
    assert.deepEqual(await visibleSteps(), [5000, 14_999]);
    await stage().show(done, 'another');
    await stage().sees('Steps 0 to 19,999');
  });

  it('end on the replicate asked for last, however slowly the host answers', async () => {
    let release = (): void => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    let asked = (): void => {};
    const firstAsked = new Promise<void>((resolve) => (asked = resolve));
    await stage().panel(done, async (request: TraceMessage) => {
      asked();
      await held;
      return traceOf(world, request);
    });
    await stage().press('Worst');
    await firstAsked;
    await stage().page.getByLabel('Replicate number').fill('3');
    await stage().page.keyboard.press('Enter');
    release();
    await stage().sees('replicate 3', 'figcaption');
  });

  it('stay, with the reason, when exact steps cannot be had', async () => {
    await stage().panel(done, () => Promise.reject(new Error('The data has changed.')));
    for (const key of ['+', '+']) await canvas().press(key);
    await stage().sees('The data has changed.');
    assert.match((await canvas().getAttribute('aria-label'))!, /^x, steps 7,500 to 12,499\. x: starts at 7,/);
  });

  it('are saved as a PNG that is larger than the canvas by its title', async () => {
    await open();
    const height = await canvas().evaluate((element: { height: number }) => element.height);
    await stage().press('Save x as PNG');
    const png = Buffer.from((await stage().last('save-png'))!.base64, 'base64');
    assert.equal(png.toString('latin1', 1, 4), 'PNG');
    assert.ok(png.readUInt32BE(20) > height);
  });

  it('are drawn again in the colours of a new theme', async () => {
    await open();
    await canvas().waitFor();
    await stage().page.evaluate(`document.documentElement.style.setProperty('--vscode-driftlab-series1', '#ff00ff')`);
    await stage().page.waitForFunction(`{
      const canvas = document.querySelector('canvas');
      new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer).includes(0xffff00ff);
    }`);
  });
});

describe('the charts of real data', () => {
  const stage = useStage({ timezoneId: 'Asia/Tokyo' });
  const start = Date.parse('2024-03-01T00:00Z');
  const timed: World = {
    ...world,
    steps: 200_000,
    timeAt: (step) => start + 60_000 * step,
    events: [alarmAt(1500, { time: '2024-03-02T01:00:00Z' })],
  };

  it('are in UTC wherever the reader is, and zoom to the rows of an event', async () => {
    await stage().panel({ status: 'done', name: 'a', view: viewOf(timed, [{ source: 'data' }]) }, (request) =>
      traceOf(timed, request),
    );
    await stage().sees('2024-03-01 00:00 to 2024-07-17 21:19 UTC');
    await stage().page.locator('.event').click();
    await stage().sees(/1,500\s*2024-03-02 01:00/, 'tr[aria-current=true]');
    await stage().press('Zoom to this event');
    await stage().sees('2024-03-01 23:20 to 2024-03-02 02:40 UTC');
    await stage().page.locator('figure[data-bucket-steps="1"]').first().waitFor();
  });
});
