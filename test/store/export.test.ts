import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { parse, stringify } from 'yaml';
import { sheetText } from '../../src/store/sheet';
import { driftlab, folderWith } from '../support/cli';
import { output } from '../support/package';

const shop = {
  steps: 2000,
  replicates: 3,
  environment: { type: 'templates', arms: { A: { cvr: 0.1, price: 10 }, B: { cvr: 0.3, price: 10 } } },
  policy: { type: 'random' },
  detectors: { conversions: { type: 'page-hinkley', metric: 'cvr', delta: 0.05, threshold: 5 } },
};

const holding = (scenario, more = {}) => folderWith({ 'a.drift.yaml': stringify(scenario), ...more });
const rowsOf = (csv) => Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
const exported = (folder, what, ...args) => rowsOf(output(folder, 'export', what, 'a.drift.yaml', ...args));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const near = (actual, expected, within = 1e-9) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);

describe('export', () => {
  it('gives steps that add up to their replicate’s outcome, and outcomes that average to the summary', () => {
    // Long enough for the steps to come from several tasks.
    const folder = holding({ ...shop, steps: 30_000, drift: [{ at: 9000, over: 12_000, set: { 'B.cvr': 0.05 } }] });
    const [steps, outcomes] = [exported(folder, 'steps', '--replicate', '2'), exported(folder, 'outcomes')];
    assert.ok(steps.length === 30_000 && steps.every(({ step }, index) => step === index));
    near(sum(steps.map(({ reward }) => reward)) / 30_000, outcomes[2].reward);
    near(sum(steps.map(({ best, expected }) => best - expected)), outcomes[2].regret, 1e-6);
    near(steps.filter(({ arm }) => arm === 'B').length / 30_000, outcomes[2]['armShare.B']);
    assert.equal(steps.filter(({ events }) => events).length, outcomes[2]['detectors.conversions.alarms']);
    const regret = exported(folder, 'summary').find(({ result }) => result === 'regret');
    near(regret.mean, sum(outcomes.map(({ regret }) => regret)) / 3, 1e-6);
  });

  it('gives the same from a saved run as from its scenario, for one point of a sweep', () => {
    const folder = holding({ ...shop, steps: 50, sweep: { 'environment.arms.A.cvr': [0.1, 0.9] } });
    const { label } = JSON.parse(output(folder, 'run', 'a.drift.yaml', '--json', '--out', 'out')).variants[1];
    for (const what of ['summary', 'outcomes', 'steps']) {
      const [fresh, saved] = ['a.drift.yaml', 'out'].map((from) =>
        output(folder, 'export', what, from, '--variant', label, '--json'),
      );
      assert.equal(saved, fresh);
      if (what !== 'steps') assert.ok(JSON.parse(saved).every((row) => row['sweep.environment.arms.A.cvr'] === 0.9));
    }
  });

  const worlds = {
    'single impressions': {},
    batches: { traffic: 4 },
    'late rewards': { rewardDelay: 5 },
  };
  for (const [name, world] of Object.entries(worlds)) {
    it(`writes steps of ${name} that name each arm once, and from which fit finds the rates`, () => {
      const folder = holding({ ...shop, stepEvery: '1h', environment: { ...shop.environment, ...world } });
      output(folder, 'export', 'steps', 'a.drift.yaml', '--out', 'steps.csv');
      const columns = Object.keys(rowsOf(readFileSync(join(folder, 'steps.csv'), 'utf8'))[0]);
      assert.deepEqual(
        columns.filter((column) => /^arm$|\.A$/.test(column)),
        name === 'single impressions' ? ['arm'] : ['impressions.A', 'purchases.A'],
      );
      const { arms } = parse(output(folder, 'fit', 'steps.csv')).environment;
      assert.deepEqual(Object.keys(arms), ['A', 'B']);
      // Three standard errors of 1,000 impressions: 3 × √(0.3 × 0.7 / 1000).
      near(arms.A.cvr, 0.1, 0.044);
      near(arms.B.cvr, 0.3, 0.044);
    });
  }

  it('keeps the times of real data, and refuses the steps of a run whose data has changed', () => {
    const data = 'time,events\n2025-01-01 00:00,7\n2025-01-01 00:05,\n2025-01-01 00:10,9\n';
    const detectors = { d: { type: 'page-hinkley', delta: 1, threshold: 9 } };
    const folder = holding({ data: { type: 'csv', path: 'd.csv', time: 'time' }, detectors }, { 'd.csv': data });
    output(folder, 'run', 'a.drift.yaml', '--out', 'out');
    assert.deepEqual(output(folder, 'export', 'steps', 'out').split('\n').slice(0, 3), [
      'step,time,events,detectors.d.evidence,events_2',
      '0,2025-01-01T00:00:00Z,7,0,',
      '1,2025-01-01T00:05:00Z,,,',
    ]);
    assert.match(driftlab(folder, 'export', 'steps', 'out', '--out', 'd.csv').stderr, /what this export is made from/);
    assert.equal(readFileSync(join(folder, 'd.csv'), 'utf8'), data);
    writeFileSync(join(folder, 'd.csv'), data.replace(',9', ',8'));
    const { status, stderr } = driftlab(folder, 'export', 'steps', 'out');
    assert.deepEqual([status, /has changed since this run/.test(stderr)], [2, true]);
  });

  it('refuses a replicate or a variant that there is not', () => {
    const folder = holding({ ...shop, steps: 10 });
    for (const [args, message] of [
      [['steps', '--replicate', '3'], /from 0 to 2/],
      [['steps', '--variant', 'bass'], /Did you mean "base"/],
      [['summary', '--variant', 'bass'], /Did you mean "base"/],
    ]) {
      const { status, stdout, stderr } = driftlab(folder, 'export', args[0], 'a.drift.yaml', ...args.slice(1));
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, message);
    }
  });
});

describe('a sheet', () => {
  const textOf = async (cells, format) => {
    let text = '';
    for await (const part of sheetText({ columns: ['a', 'b', 'c'], blocks: [[cells]] }, format)) text += part;
    return text;
  };

  it('keeps any text and any number, and lets no text begin a formula', () =>
    fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.constantFrom(...'=+-@\t\r\n ,;"aé') }),
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        async (text, number) => {
          const [, [cell, figure, gap]] = Papa.parse(await textOf([text, number, NaN], 'csv'), {
            delimiter: ',',
            newline: '\n',
          }).data;
          assert.doesNotMatch(cell, /^\s*[=+\-@]/);
          assert.deepEqual([cell.replace(/^'/, ''), Number(figure), gap], [text, number + 0, '']);
          assert.deepEqual(JSON.parse(await textOf([text, number, NaN], 'json')), [
            { a: text, b: number + 0, c: null },
          ]);
        },
      ),
      { seed: 1 },
    ));
});
