import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { START, STEP_MS } from '../support/cpu-log';
import { scratchFolder, until } from '../support/data';
import { pagerDuty, ROUTING_KEY, standIn, type PagerDuty } from '../support/stand-ins';
import {
  CUSUM,
  MetricLog,
  pagingScenario,
  routingKeyFor,
  stopWatching,
  watching,
  type Watching,
} from '../support/watching';

describe('a watch on a file', () => {
  let pager: PagerDuty;
  let log: MetricLog;
  const start = (rest?: string): Promise<Watching> =>
    watching(pagingScenario(log.data, pager, rest), log.folder, routingKeyFor(pager));
  const pages = (count: number): Promise<void> => until(() => pager.accepted.length >= count);

  beforeEach(async () => {
    pager = await pagerDuty();
    log = new MetricLog().add(300, 0);
  });
  afterEach(stopWatching);

  it('pages no one for history', async () => {
    log.add(100, 10);
    const seen = await start();
    await seen.shows(400);
    await seen.stop();
    assert.deepEqual([seen.history.map(({ kind }) => kind), seen.events, pager.requests], [['alarm'], [], []]);
  });

  it('pages once for a change, and resolves when the metric is back and no sooner', async () => {
    const seen = await start(`detectors: { load: ${CUSUM}, twin: ${CUSUM} }`);
    await seen.shows(log.add(300, 10).rows);
    await pages(1);
    assert.deepEqual([pager.actions(), seen.view!.openAlarms.length], [['trigger'], 1]);
    assert.match(pager.accepted[0].payload!.summary, /^Shop: load: value rose from .* to .*, since 2024-02-02 01:00/);

    await seen.shows(log.add(300, 0).rows);
    await pages(2);
    await seen.stop();
    assert.equal(seen.events.length, 4, 'each detector alarms on the way up and on the way back');
    assert.deepEqual([pager.actions(), seen.view!.openAlarms], [['trigger', 'resolve'], []]);
    assert.equal(pager.accepted[1].dedup_key, pager.accepted[0].dedup_key);
  });

  it('pages again for a further change, and for a later one the other way', async () => {
    const seen = await start();
    await seen.shows(log.add(100, 10).add(100, 30).add(100, 0).add(100, -10).rows);
    await pages(5);
    assert.deepEqual(pager.actions(), ['trigger', 'trigger', 'resolve', 'resolve', 'trigger']);
  });

  it('pages for a breached guardrail', async () => {
    const seen = await start('guardrails: { cap: { type: slo, metric: value, max: 5, window: 10 } }');
    await seen.shows(log.add(20, 10).rows);
    assert.equal(seen.view!.breaches[0].guardrail, 'cap');
    log.add(20, 0);
    await pages(2);
    assert.deepEqual(pager.actions(), ['trigger', 'resolve']);
  });

  it('keeps a page open through edits to the scenario, and pages nothing that they find in old rows', async () => {
    const first = await start(`detectors: { load: ${CUSUM.replace('k: 2', 'k: 2, direction: up')} }`);
    log.add(10, -10).add(200, 0).add(100, 10);
    await pages(1);
    await first.shows(log.rows);
    await first.stop();
    await (await start()).stop();
    const last = await watching(
      pagingScenario('{ type: csv, path: log.csv, time: time }', pager),
      log.folder,
      routingKeyFor(pager),
    );
    await last.shows(log.add(20, 0).rows);
    await pages(2);
    assert.deepEqual(pager.actions(), ['trigger', 'resolve']);
  });

  it('retries a delivery, also after a restart, reports it, and never shows or saves the key', async () => {
    pager.failures.push(500, 429, 400);
    const first = await start();
    log.add(20, 10);
    await until(() => first.view?.warnings.some((warning) => /answered 429/.test(warning)));
    await first.stop();
    const second = await start();
    await until(() => second.view?.warnings.some((warning) => /Gave up.*Event object is invalid/.test(warning)));
    assert.equal(new Set(pager.requests.map(({ body }) => body)).size, 1);
    assert.equal(pager.requests.length, 3);
    await second.stop();
    const files = readdirSync(log.folder, { recursive: true }).map((name) => join(log.folder, `${name}`));
    const saved = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'utf8'));
    assert.ok(!JSON.stringify([saved, first.log, second.log, second.view]).includes(ROUTING_KEY));
  });

  it('posts to a webhook, with its token as a header or in its path', async () => {
    const hook = await standIn(() => ({ status: 204 }));
    const alerts = `alerts: [{ type: webhook, url: "${hook.url}/a" }, { type: webhook, url: "${hook.url}/b/{token}" }]`;
    await watching(`data: ${log.data}\ndetectors: { load: ${CUSUM} }\n${alerts}`, log.folder, {
      credentials: { [hook.url]: { token: 'hush' } },
    });
    log.add(20, 10);
    await until(() => hook.requests.length === 2);
    const received = hook.requests.map(({ url, headers, body }) => [
      url.pathname,
      headers.authorization,
      JSON.parse(body).event.changeStep,
    ]);
    assert.deepEqual(received.sort(), [
      ['/a', 'Bearer hush', 300],
      ['/b/hush', undefined, 300],
    ]);
  });

  it('does not start without its routing key, without trust, or a second time', async () => {
    const text = pagingScenario(log.data, pager);
    await assert.rejects(watching(text, log.folder), /no PagerDuty routing key/);
    await assert.rejects(watching(text, log.folder, { ...routingKeyFor(pager), confinedTo: [log.folder] }), /[Tt]rust/);
    await start();
    await assert.rejects(start(), /already being watched/);
  });

  it('has a budget of 30 days, and pages for no injected change', async () => {
    const thresholdWith = async (more: string): Promise<number> => {
      const seen = await start(`detectors: { load: { type: auto } }\n${more}`);
      await seen.shows(log.rows);
      await seen.stop();
      assert.deepEqual([...seen.history, ...seen.events], []);
      return seen.view!.trace!.series.find(({ role }) => role === 'evidence')!.limits![0];
    };
    const byDefault = await thresholdWith('drift: [{ at: 250, shift: { value: 50 } }]');
    assert.equal(byDefault, await thresholdWith('falseAlarmEvery: 30d'));
    assert.ok(byDefault < (await thresholdWith('falseAlarmEvery: 300d')));
  });

  it('shows a window of time, and the raw rows around a step', async () => {
    const seen = await start();
    seen.watch.control({ action: 'window', window: '1h' });
    await until(() => seen.view?.window === '1h' && seen.view.trace);
    assert.deepEqual([seen.view!.trace!.from, seen.view!.trace!.to], [287, 300]);
    const { time, series } = seen.watch.trace(10, 12);
    const lines = readFileSync(join(log.folder, 'log.csv'), 'utf8').split('\n').slice(11, 13);
    assert.deepEqual(
      [time![0], ...series[0].mean],
      [START + 10 * STEP_MS, ...lines.map((line) => Number(line.split(',')[1]))],
    );
  });

  it('takes in a series that turns up later', async () => {
    const file = join(log.folder, 'arms.csv');
    const lines = (from: number, to: number, levels: Record<string, number>): string =>
      Array.from({ length: to - from }, (_, i) =>
        Object.entries(levels).map(([arm, level]) => `${1.7e9 + 60 * (from + i)},${arm},${level + (i % 3)}\n`),
      )
        .flat()
        .join('');
    writeFileSync(file, `time,arm,value\n${lines(0, 100, { b: 0 })}`);
    await watching(
      pagingScenario('{ type: csv, path: arms.csv, split: arm }', pager),
      log.folder,
      routingKeyFor(pager),
    );
    appendFileSync(file, lines(100, 200, { a: 5, b: 0 }) + lines(200, 220, { a: 20, b: 0 }));
    await pages(1);
    assert.match(pager.accepted[0].payload!.summary, /value\.a rose/);
  });

  it('waits for the first rows of an empty file', async () => {
    log = new MetricLog();
    const seen = await start();
    await until(() => seen.view?.status === 'no-data');
    await seen.shows(log.add(2, 0).rows);
    log.add(100, 0).add(20, 10);
    await pages(1);
  });

  it('pages nothing on a threshold calibrated on a few rows, and catches up once there are enough', async () => {
    log = new MetricLog().add(3, 0);
    const seen = await start('detectors: { load: { type: ewma, falseAlarmEvery: 1000, warmup: 30 } }');
    await until(() => /too little history/.test(`${seen.view?.warnings}`));
    await seen.shows(log.add(90, 0).rows);
    assert.deepEqual(pager.requests, []);
    log.add(10, 10);
    await pages(1);
  });

  it('misses no change and pages none twice when its process is killed again and again', async () => {
    const file = join(log.folder, 'shop.drift.yaml');
    writeFileSync(file, pagingScenario(log.data, pager));
    const env = { ...process.env, DRIFTLAB_PAGERDUTY_URL: pager.url, DRIFTLAB_PAGERDUTY_TOKEN: ROUTING_KEY };
    const runUntil = async (awaited: RegExp): Promise<void> => {
      const child = spawn(process.execPath, [resolve(__dirname, '../../dist/cli.js'), 'watch', file], { env });
      let output = '';
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
      await until(() => awaited.test(output)).finally(() => child.kill('SIGKILL'));
      await once(child, 'exit');
    };
    await runUntil(/Watching/);
    log.add(100, 10);
    await runUntil(/Sent the trigger/);
    await runUntil(/Watching/);
    log.add(100, 0).add(100, 10).add(100, 0);
    await runUntil(/Sent the resolve[^]*Sent the resolve/);
    assert.deepEqual(pager.actions(), ['trigger', 'resolve', 'trigger', 'resolve']);
  });
});

describe('a simulation played live', () => {
  afterEach(stopWatching);

  it('pauses, speeds up, ends, and pages no one', async () => {
    const pager = await pagerDuty();
    const text = `steps: 2000
stream: { metrics: { value: { type: normal, mean: 0, sd: 1 } } }
drift: [{ at: 1000, set: { value.mean: 10 } }]
detectors: { load: ${CUSUM} }
alerts: [{ type: pagerduty, url: "${pager.url}" }]`;
    const seen = await watching(text, scratchFolder(), routingKeyFor(pager), { speed: 50 });
    await until(() => seen.view?.trace);
    seen.watch.control({ action: 'pause' });
    seen.watch.control({ action: 'speed', stepsPerSecond: 10_000 });
    await until(() => seen.view!.status === 'paused');
    const { to } = seen.view!.trace!;
    await sleep(200);
    assert.equal(seen.watch.trace(0, Infinity).to, to);
    seen.watch.control({ action: 'resume' });
    await seen.watch.ended;
    assert.deepEqual(
      [seen.view!.status, seen.view!.trace!.to, seen.events.length, pager.requests],
      ['ended', 2000, 1, []],
    );
  });
});
