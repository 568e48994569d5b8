import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { parse } from 'yaml';
import { detectors } from '../../src/core/detectors';
import { Random } from '../../src/core/random';
import { api } from '../support/package';
import { engineSteps, eventsText } from './support';

const EXAMPLES = join(__dirname, '../../examples');
const pageHinkley = { type: 'page-hinkley', delta: 0.5, threshold: 4, warmup: 0 };

describe('a monitor', () => {
  it('alarms where the arithmetic says, and skips missing values', async () => {
    const monitor = await api.createDetector(pageHinkley);
    // The mean falls to 3, then 2.4, so the evidence is 2.5, then 4.4.
    assert.deepEqual(
      [4, 4, null, 4, NaN, 0].flatMap((value) => monitor.observe(value)),
      [],
    );
    assert.deepEqual(monitor.evidence, { 'page-hinkley': 2.5 });
    const [alarm] = monitor.observe(0, '2025-03-01 12:00');
    assert.deepEqual(
      [alarm.kind, alarm.step, alarm.direction, alarm.time],
      ['alarm', 6, 'down', '2025-03-01T12:00:00Z'],
    );
    assert.deepEqual([monitor.step, monitor.thresholds], [7, { 'page-hinkley': 4 }]);
  });

  it('takes the engine’s steps with every detector, through saves at random steps', async () => {
    const scenario = {
      steps: 1500,
      replicates: 1,
      stream: { metrics: { x: { type: 'normal', mean: 5, sd: 1 }, y: { type: 'normal' } } },
      drift: [{ at: 1000, set: { 'x.mean': 8, 'x.sd': 3 } }],
      detectors: Object.fromEntries(
        detectors.map(({ type, example, multivariate }) => {
          const { falseAlarmEvery, ...params } = example;
          const watched = multivariate ? { metrics: ['x', 'y'] } : { metric: 'x' };
          return [type, { type, ...params, ...watched, threshold: 3, patience: 2 }];
        }),
      ),
      guardrails: { slow: { type: 'slo', metric: 'x', stat: 'p90', max: 8, window: 50 } },
    };
    const rows = engineSteps(scenario);
    const random = new Random('saves');
    let monitor = await api.createMonitor(scenario, { workers: 1 });
    for (const row of rows) {
      if (random.uniform() < 0.02) monitor = await api.createMonitor(scenario, { state: monitor.save() });
      assert.equal(eventsText(monitor.observe(row)), row.events, `step ${row.step}`);
      for (const [name, evidence] of Object.entries(monitor.evidence))
        assert.equal(evidence + 0, row[`detectors.${name}.evidence`], `${name} at ${row.step}`);
    }
    const seen = new Set(rows.flatMap(({ events }) => events.split(' ')));
    for (const event of ['breach:slow', ...detectors.map(({ type }) => `alarm:${type}`)])
      assert.ok(seen.has(event), event);
  });

  it('watches each arm of a bandit, by nested or dotted names', async () => {
    const scenario = {
      steps: 400,
      replicates: 1,
      environment: { type: 'templates', traffic: 2000, arms: { A: { cvr: 0.1 }, B: { cvr: 0.1 } } },
      drift: [{ at: 300, set: { 'B.cvr': 0.05 } }],
      policy: { type: 'random' },
      detectors: { drop: { type: 'glr', metric: 'cvr', by: 'arm', threshold: 15 } },
    };
    const rows = engineSteps(scenario);
    const nested = (row) => ({
      cvr: { A: row['cvr.A'], B: row['cvr.B'] },
      settled: { A: row['settled.A'], B: row['settled.B'] },
    });
    for (const shape of [nested, (row) => row]) {
      const monitor = await api.createMonitor(scenario);
      const alarms = rows.flatMap((row) => monitor.observe(shape(row)));
      assert.deepEqual(
        alarms.map(({ step, arm }) => [step, arm]),
        rows.filter(({ events }) => events).map(({ step }) => [step, 'B']),
      );
      assert.equal(alarms.length, 1);
    }
  });

  describe('on a metric log', () => {
    const file = join(EXAMPLES, 'metric-log.drift.yaml');
    const { data: rows } = Papa.parse(readFileSync(join(EXAMPLES, 'metric-log.csv'), 'utf8').trim(), {
      header: true,
      dynamicTyping: (column) => column !== 'time',
    });

    it('has the thresholds of its run, and goes on from the end of its data', async () => {
      const [monitor, { variants }] = [await api.createMonitor(file), await api.run(file)];
      const { conversion, latency } = variants[0].detectors;
      assert.deepEqual(monitor.thresholds, { conversion: conversion.threshold, latency: latency.threshold });
      assert.equal(monitor.step, rows.length);
    });

    it('calibrates on a history, then finds the fall in a rate, restored or not', async () => {
      const split = rows.findIndex(({ time }) => time === '2025-03-12 00:00');
      const monitor = await api.createMonitor(file, { history: rows.slice(0, split) });
      // Neither the history nor the data file is needed again.
      const restored = await api.createMonitor(parse(readFileSync(file, 'utf8')), { state: monitor.save() });
      const [events, again] = [monitor, restored].map((one) => rows.slice(split).flatMap((row) => one.observe(row)));
      assert.deepEqual(again, events);
      const alarms = events.filter(({ kind }) => kind === 'alarm');
      assert.deepEqual(
        alarms.map(({ detector }) => detector),
        ['conversion'],
      );
      assert.match(alarms[0].time, /^2025-03-13T1[4-6]/);
    });
  });

  it('asks for a history when a budget has nothing to go by', async () => {
    await assert.rejects(api.createDetector({ type: 'cusum' }), { name: 'ScenarioError', message: /Give "history"/ });
    await assert.rejects(api.createDetector({ type: 'cusum' }, { history: [] }), /no numbers/);
    const history = [2, 1].map((time) => ({ time, x: 1 }));
    await assert.rejects(api.createDetector({ type: 'cusum' }, { history }), /Row 1 .* older/);
  });

  it('refuses a bad row by name, and takes no step for it', async () => {
    const monitor = await api.createMonitor({
      detectors: { a: { ...pageHinkley, metric: 'x' }, b: { ...pageHinkley, metric: 'y' } },
    });
    assert.throws(() => monitor.observe({ x: 1 }), /"y" is absent/);
    assert.throws(() => monitor.observe({ x: '1', y: 1 }), /"x" is of type string/);
    assert.throws(() => monitor.observe(1), /metrics x, y/);
    for (const time of ['soon', 1e18, new Date(NaN)])
      assert.throws(() => monitor.observe({ x: 1, y: 1 }, time), /is not a time/);
    assert.equal(monitor.step, 0);
  });

  it('refuses a state that is cut short, or is of another scenario or version', async () => {
    const state = (await api.createDetector(pageHinkley)).save();
    const refused = (spec, text, message) =>
      assert.rejects(api.createDetector(spec, { state: text }), { name: 'StateError', message });
    await refused(pageHinkley, state.slice(0, -9), /not a saved state/);
    await refused(pageHinkley, 'null', /not a saved state/);
    await refused({ ...pageHinkley, delta: 1 }, state, /scenario has changed/);
    await refused(pageHinkley, JSON.stringify({ ...JSON.parse(state), version: '0.0.1' }), /Driftlab 0\.0\.1 saved/);
  });
});
