import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { driftlab, folderWith } from '../support/cli';
import { scratchFolder, until } from '../support/data';
import { started } from '../support/package';

const SOUND = `steps: 100
replicates: 12
stream: { metrics: { x: { type: normal, sd: 0 } } }
drift: [{ at: 90, set: { x.mean: 1.5 } }]
detectors: { d: { type: cusum, k: 0.5, baseline: { mean: 0, sd: 1 }, threshold: 4.5 } }
`;
const FAILING = `${SOUND}expect: { detectors.d.delay: { max: 4 } }\n`;
const INVALID = `${SOUND}sede: 1\n`;
const WARNED = SOUND.replace('at: 90', 'at: 100');
const LOG = ['load', ...Array.from({ length: 400 }, (_, i) => (Math.sin(i * i) + (i < 300 ? 0 : 20)).toFixed(3))].join(
  '\n',
);

const on = (text: string, command: string, ...args: string[]) =>
  driftlab(folderWith({ 'a.drift.yaml': text }), command, 'a.drift.yaml', ...args);

describe('driftlab run', () => {
  it('opens with the answer, and sets the delay beside its misses, false alarms and chance', () => {
    const { status, stdout, stderr } = on(SOUND, 'run');
    assert.deepEqual([status, stderr], [0, '']);
    assert.match(stdout, /^a \(100 steps, 12 replicates\)\n\nThe drift was caught every time, after 5 steps/);
    assert.match(stdout, /False alarms +Delay +Missed +Without drift\n +d +4\.5 +2 +0 +5 +0% +no alarm/);
  });

  it('prints the JSON alone on standard output, with warnings and failures beside it', () => {
    const warned = on(WARNED, 'run', '--json');
    assert.deepEqual([warned.status, JSON.parse(warned.stdout).formatVersion], [0, 1]);
    assert.match(warned.stderr, /^a\.drift\.yaml:4:15: warning: /);
    const failed = on(FAILING, 'run', '--json');
    assert.deepEqual([failed.status, JSON.parse(failed.stdout).variants[0].detectors.d.delay.mean], [1, 5]);
    assert.match(failed.stderr, /^a\.drift\.yaml:6:30: error: Expected .* at most 4, but measured 5\.\n$/);
  });

  it('prints the same bytes for any number of workers', () => {
    const noisy = SOUND.replace('sd: 0', 'sd: 1').replace('replicates: 12', 'replicates: 3000');
    const [one, three] = ['1', '3'].map((workers) => on(noisy, 'run', '--json', '--workers', workers).stdout);
    assert.equal(JSON.parse(one).variants[0].replicates, 3000);
    assert.equal(three, one);
  });

  const mistakes: [string, string, string[], RegExp][] = [
    [
      'an invalid file',
      INVALID,
      ['--json'],
      /^a\.drift\.yaml:6:1: error: Unknown key "sede"\. Did you mean "seed"\?\n$/,
    ],
    ['a file that is not text', '\0\0', [], /^a\.drift\.yaml:1:1: error: .*Save it as UTF-8/],
    ['a missing file', SOUND, ['b.drift.yaml'], /^b\.drift\.yaml:1:1: error: There is no such file/],
    ['no workers', SOUND, ['--workers', '0'], /whole number from 1/],
    ['an unknown option', SOUND, ['--jsno'], /Did you mean --json/],
    ['an unknown variant', SOUND, ['--variant', 'bass'], /Did you mean "base"/],
  ];
  for (const [title, text, args, message] of mistakes) {
    it(`exits 2 on ${title}`, () => {
      const { status, stdout, stderr } = on(text, 'run', ...args);
      assert.match(stderr, message);
      assert.deepEqual([status, stdout], [2, '']);
    });
  }

  it('runs every scenario under a folder, past one that is at fault, and exits with the worst', () => {
    const files = {
      'all/c.drift.yml': SOUND,
      'all/sub/b.drift.yaml': FAILING,
      'all/other.yaml': '[',
      'all/node_modules/x.drift.yaml': '[',
    };
    const { status, stdout } = driftlab(folderWith(files), 'run', 'all');
    assert.match(stdout, /Scenarios: 1 passed, 1 failed\n$/);
    assert.equal(status, 1);
    const listed = driftlab(
      folderWith({ ...files, 'all/a.drift.yaml': INVALID, 'all/b.drift.yaml': '\0' }),
      'run',
      'all',
      '--json',
    );
    assert.deepEqual(
      [listed.status, ...JSON.parse(listed.stdout).map(({ file }: { file: string }) => file)],
      [2, join('all', 'c.drift.yml'), join('all', 'sub', 'b.drift.yaml')],
    );
  });

  it('finds data relative to the scenario', () => {
    const folder = folderWith({ 'x/a.drift.yaml': 'data: { type: csv, path: ../log.csv }', 'log.csv': LOG });
    assert.match(driftlab(folder, 'run', 'x/a.drift.yaml').stdout, /^a \(400 rows\)/);
  });

  it('tabulates a sweep with paired differences, and plots it in the results’ own units', () => {
    const { stdout } = on(`${SOUND}stepEvery: 1h\nsweep: { detectors.d.threshold: [2.5, 4.5] }`, 'run');
    assert.match(stdout, /threshold 2\.5 +3 h +0% +0 +best\n/);
    assert.match(stdout, /threshold 4\.5 − threshold 2\.5 +\+2 h +0% \(tie\)/);
    assert.match(stdout, /5 h │ +·\n[^]* 3 h │●\n/);
  });

  it('plots against a swept duration', () => {
    const { stdout } = on(`${SOUND}stepEvery: 1h\nsweep: { detectors.d.patience: [1h, 180m] }`, 'run');
    assert.match(stdout, /7 h │ +·\n[^]* 5 h │●\n.*\n +1h +180m\n/);
  });

  it('keeps a name from steering the terminal', () => {
    const { stdout, stderr } = on(
      `${WARNED}name: "a\\e[2J"\nvariants: { "b\\e[2J": { steps: 50, drift.0.at: 1, detectors.d: { type: cusum } } }`,
      'run',
    );
    assert.match(stderr, /In variant|warms up/);
    assert.ok(![stdout, stderr, on(`${SOUND}"\\e[2J": 1`, 'run').stderr].join().includes('\x1b'));
  });

  it('leaves nothing behind on Ctrl-C', async () => {
    const text =
      'replicates: 1000000\ndata: { type: csv, path: log.csv }\ndrift: [{ shift: { load: 1 } }]\ndetectors: { d: { type: glr, threshold: 30 } }';
    const [cwd, temporary] = [folderWith({ 'a.drift.yaml': text, 'log.csv': LOG }), scratchFolder()];
    const child = started(cwd, ['run', 'a.drift.yaml', '--json', '--out', 'out'], { env: { TMPDIR: temporary } });
    await until(() => readdirSync(temporary).length > 0);
    assert.deepEqual(await child.stop('SIGINT'), { status: 130, stdout: '', stderr: 'Cancelled.\n' });
    assert.deepEqual([readdirSync(temporary), existsSync(join(cwd, 'out'))], [[], false]);
  });
});

describe('driftlab check', () => {
  const folder = () =>
    folderWith({ 'a.drift.yaml': SOUND, 'b.drift.yaml': WARNED, 'c.drift.yaml': INVALID, 'bad.drift.yaml': '\0' });

  it('is silent on a sound file, and exits 0 on a warning', () => {
    const { status, stdout } = driftlab(folder(), 'check', 'a.drift.yaml', 'b.drift.yaml');
    assert.match(stdout, /^b\.drift\.yaml:4:15: warning: Drift at step 100 never happens.*\n$/);
    assert.equal(status, 0);
  });

  it('lists the problems of every file as JSON, and exits 2 on an error', () => {
    const { status, stdout } = driftlab(folder(), 'check', '.', '--json');
    const found = JSON.parse(stdout).map(({ file, line, column, severity }: Record<string, string>) =>
      [file, line, column, severity].join(),
    );
    assert.deepEqual(found, ['b.drift.yaml,4,15,warning', 'bad.drift.yaml,1,1,error', 'c.drift.yaml,6,1,error']);
    assert.equal(status, 2);
  });
});

describe('driftlab scan', () => {
  it('finds a step with no scenario, and prints a scenario that finds the same', () => {
    const folder = folderWith({ 'log.csv': LOG });
    const { events } = JSON.parse(driftlab(folder, 'scan', 'log.csv', '--json').stdout).variants[0];
    assert.deepEqual([events.length, events[0].changeStep, events[0].direction], [1, 300, 'up']);
    const saved = folderWith({
      'log.csv': LOG,
      'a.drift.yaml': driftlab(folder, 'scan', 'log.csv', '--scenario').stdout,
    });
    assert.deepEqual(JSON.parse(driftlab(saved, 'run', 'a.drift.yaml', '--json').stdout).variants[0].events, events);
  });

  it('exits 2 on a file with no numbers', () => {
    const { status, stderr } = driftlab(folderWith({ 'a.csv': 'name\nAda\nBo\n' }), 'scan', 'a.csv');
    assert.match(stderr, /a\.csv:1:1: error: .*no column of numbers/);
    assert.equal(status, 2);
  });
});

describe('driftlab calibrate', () => {
  const text = `\uFEFF# Why we watch.
steps: 300 # Short.
replicates: 5
stream: { metrics: { x: { type: normal } } }
falseAlarmEvery: 100
detectors:
  own:
    type: page-hinkley
    falseAlarmEvery: 200 # About a week.
    # The end of it.
  shared: { type: glr } # Shares the budget.
  typed: { type: glr, threshold: 30 }
variants:
  wide: { stream.metrics.x.sd: 5 } # Noisier.
  strict: { detectors.own.falseAlarmEvery: 400 }
`.replaceAll('\n', '\r\n');

  it('gives a budget in the unit of time that it was stated in', () => {
    const { stdout } = on(`${SOUND.replace('threshold: 4.5', 'falseAlarmEvery: 3d')}stepEvery: 1h`, 'calibrate');
    assert.match(stdout, /one false alarm in 3 days/);
  });

  it('changes no file unless asked', () => {
    const folder = folderWith({ 'a.drift.yaml': text });
    const { thresholds } = JSON.parse(driftlab(folder, 'calibrate', 'a.drift.yaml', '--json').stdout);
    assert.deepEqual(
      thresholds.map(({ variant, detector, written }: Record<string, string>) => [variant, detector, written].join()),
      ['base', 'wide', 'strict'].flatMap((variant) => [`${variant},own,false`, `${variant},shared,false`]),
    );
    assert.equal(readFileSync(join(folder, 'a.drift.yaml'), 'utf8'), text);
  });

  it('writes thresholds that give every variant the same alarms, and keeps all else', () => {
    const folder = folderWith({ 'a.drift.yaml': text });
    const alarms = () =>
      JSON.parse(driftlab(folder, 'run', 'a.drift.yaml', '--json').stdout).variants.map(
        ({ detectors: { own, shared }, events }: Record<string, Record<string, { threshold: number }>>) => [
          own.threshold,
          shared.threshold,
          events,
        ],
      );
    const before = alarms();
    assert.equal(driftlab(folder, 'calibrate', 'a.drift.yaml', '--write').status, 0);
    assert.deepEqual(alarms(), before);
    const written = readFileSync(join(folder, 'a.drift.yaml'), 'utf8');
    const undone = written
      .replace(/^( +)threshold: [\d.]+/m, '$1falseAlarmEvery: 200')
      .replace(/(strict: \{ detectors\.own\.)threshold: [\d.]+/, '$1falseAlarmEvery: 400')
      .replace(/, (detectors\.\w+\.)?threshold: \d+\.\d+/g, '');
    assert.equal(undone, text);
    assert.match(driftlab(folder, 'calibrate', 'a.drift.yaml').stdout, /Nothing to calibrate/);
  });
});
