import assert from 'node:assert/strict';
import type { LiveView, PanelState } from '../../src/protocol';
import { alarmAt, detector, estimate, traceOf, viewOf, type World } from './fixtures';
import { plain, useStage } from './stage';

const world: World = { steps: 100, columns: [{ name: 'x', role: 'metric', at: (step) => step }] };
const view = viewOf(world, [{ detectors: { watcher: detector() } }]);
const name = 'a.drift.yaml';

describe('the panel', () => {
  const stage = useStage();

  const nextSteps: [PanelState, string, string, 'run' | 'cancel' | 'new-scenario' | 'save-scenario'][] = [
    [{ status: 'empty' }, 'Run a scenario', 'New Scenario', 'new-scenario'],
    [{ status: 'running', name }, 'Starting', 'Cancel', 'cancel'],
    [{ status: 'stale', name, view }, 'Out of date', 'Run again', 'run'],
    [{ status: 'cancelled', name, view }, 'only the replicates that were done', 'Run again', 'run'],
    [{ status: 'failed', name, failures: [{ message: 'Disk full.' }] }, 'Disk full.', 'Run again', 'run'],
    [{ status: 'done', name, view, scan: true }, 'Keep this as an alarm', 'Save as Scenario', 'save-scenario'],
  ];
  for (const [state, text, button, type] of nextSteps) {
    it(`says what to do next when ${state.status}`, async () => {
      await stage().panel(state);
      await stage().sees(text);
      await stage().press(button);
      assert.deepEqual(await stage().last(type), { type });
    });
  }

  it('shows progress over partial results', async () => {
    await stage().panel({ status: 'running', name, view });
    await stage().send({ type: 'progress', progress: { phase: 'running', fraction: 0.42, remainingMs: 180_000 } });
    await stage().sees('42% · about 3 min left');
    await stage().page.locator('canvas[data-drawn]').waitFor();
  });

  it('leads from a failure and from a figure to their lines', async () => {
    const failures = [
      { message: 'First.' },
      { message: 'Second.', place: { file: '/shop/a.drift.yaml', line: 7, column: 3 } },
    ];
    await stage().panel({ status: 'failed', name, failures });
    await stage().press('a.drift.yaml:7:3');
    assert.equal((await stage().last('reveal-failure'))?.index, 1);
    await stage().show({ status: 'done', name, view });
    await stage().press(/^Delay/);
    assert.deepEqual(await stage().last('reveal'), { type: 'reveal', variant: 0, path: ['detectors', 'watcher'] });
  });

  it('exports the variant that is on show', async () => {
    await stage().panel({ status: 'done', name, view: viewOf(world, [{}, { name: 'other' }]) });
    await stage().press('other');
    await stage().press('Export');
    await stage().press('Raw steps');
    assert.deepEqual(await stage().last('export'), { type: 'export', what: 'steps', variant: 1, replicate: 0 });
  });

  it('sets a budget beside the rate achieved and the history behind it', async () => {
    const budget = {
      falseAlarmEvery: 8640,
      method: 'bootstrap',
      simulatedSteps: 1e6,
      historySteps: 4032,
      extrapolated: true,
    } as const;
    const detectors = { watcher: detector({ budget, achieved: 11_520, findings: { x: ['a daily cycle'] } }) };
    await stage().report({ status: 'done', name, view: viewOf(world, [{ stepMs: 300_000, detectors }]) });
    for (const text of [
      /Budget\s*one false alarm in 30 days/,
      /Achieved\s*one in 40 days/,
      '4,032 rows of history and extrapolated',
      'a daily cycle',
    ]) {
      await stage().sees(text, 'article');
    }
  });

  it('compares two runs by their lines and their results', async () => {
    const run = (threshold: number, delay: number) => ({
      savedAt: '2024-03-01T10:00:00.000Z',
      text: `steps: 100\nthreshold: ${threshold}\n`,
      view: viewOf(world, [{ detectors: { watcher: detector({ delay: estimate(delay, 1) }) } }]),
    });
    await stage().panel({ status: 'compare', before: run(5, 12), after: run(8, 20) });
    assert.deepEqual(await stage().page.locator('del, ins').allInnerTexts(), ['threshold: 5', 'threshold: 8']);
    assert.deepEqual((await stage().page.locator('tbody td').allInnerTexts()).map(plain), [
      '12.0 ± 1.0',
      '20.0 ± 1.0',
      '✕ +8',
    ]);
  });
});

describe('the live dashboard', () => {
  const stage = useStage();
  const live = (more: Partial<LiveView>): PanelState => ({
    status: 'live',
    name,
    live: {
      status: 'following',
      window: 'all',
      trace: traceOf(world),
      breaches: [],
      openAlarms: [],
      warnings: [],
      ...more,
    },
  });

  it('raises a banner for a fallback, a breach and an outage, and is not calm meanwhile', async () => {
    await stage().panel(live({}));
    await stage().sees('All quiet', '.banner');
    const breach = {
      kind: 'breach',
      step: 9,
      guardrail: 'speed',
      metric: 'latencyMs',
      value: 320,
      limit: 200,
    } as const;
    await stage().show(live({ fallback: { kind: 'fallback', step: 8, reason: 'an alarm' }, breaches: [breach] }));
    await stage().sees('Fallback serving since step 8', '.banner');
    await stage().sees(/Guardrail breached.*320.*200/, '.banner');
    await stage().show(live({ status: 'no-data', reason: 'Connection refused.' }));
    await stage().sees('No data. Connection refused.', '.banner');
    assert.equal(await stage().page.locator('.banner').count(), 1);
  });

  it("names a played bandit's charts, and puts a watched metric first on real data", async () => {
    const metrics = (...names: string[]) => names.map((name) => ({ ...world.columns[0], name }));
    const titles = () => stage().page.locator('figcaption h3').allInnerTexts();
    const bandit = [...metrics('reward', 'cvr', 'deltaRank'), { ...metrics('best')[0], role: 'truth' as const }];
    await stage().panel(live({ trace: traceOf({ ...world, columns: bandit }) }));
    assert.deepEqual(await titles(), ['Reward', 'CVR', 'Delta-Rank']);
    await stage().show(live({ trace: traceOf({ ...world, columns: metrics('a', 'b') }), watched: [['drop', ['b']]] }));
    assert.deepEqual(await titles(), ['b', 'a']);
  });

  it('passes on pause, speed and window', async () => {
    await stage().panel(live({ speed: 100, stepMs: 1000 }));
    await stage().press('Pause');
    await stage().page.getByLabel('Speed').selectOption({ label: '1,000 steps/s' });
    await stage().press('24 h');
    await stage().last('live');
    assert.deepEqual(
      stage().received.flatMap((message) => (message.type === 'live' ? message.control : [])),
      [{ action: 'pause' }, { action: 'speed', stepsPerSecond: 1000 }, { action: 'window', window: '24h' }],
    );
  });

  it('follows new rows without closing an open event or taking the focus', async () => {
    const grown = (steps: number): PanelState =>
      live({ trace: traceOf({ ...world, steps, events: [alarmAt(50), alarmAt(150)] }) });
    await stage().panel(grown(100));
    await stage().page.locator('.event').click();
    await stage().show(grown(200));
    await stage().page.locator('canvas[aria-label*="ends at 199"]').waitFor();
    await stage().sees('step 50', '.event:focus');
    await stage().sees(/^5050$/, 'tr[aria-current=true]');
  });
});
