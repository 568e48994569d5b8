import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { RunStore, UnreadableRun } from '../../src/store';
import { pack, unpack } from '../../src/store/packing';
import { CLI, driftlab, folderWith } from '../support/cli';
import { scratchFolder, until } from '../support/data';
import { output, started } from '../support/package';
import { samplesOf } from '../support/samples';
import { useStage } from '../view/stage';

const FIXTURES = join(__dirname, 'fixtures');
const fixture = () => new RunStore(FIXTURES).load('format-1');

const text = `name: Two arms
steps: 100
replicates: 2
environment: { type: bernoulli, arms: { A: { p: 0.25 }, B: { p: 0.75 } } }
policy: { type: static, arm: A }
`;

function contents(folder: string) {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]));
}

describe('a run saved in format 1', () => {
  const stage = useStage();

  it('opens with its scenario, seed, version and results', async () => {
    const run = await fixture();
    assert.deepEqual([run.version, run.result.name, run.resolved[0].seed], ['0.1.0', 'Format 1', 7]);
    assert.match(run.text, /^name: Format 1\n/);
    // The first arm is 0.5 short of the best for 40 steps, and the best after that.
    assert.deepEqual([...run.outcomes[0].regret], [20, 20]);
    assert.equal(run.result.variants[0].summary.regret.mean, 20);
    assert.deepEqual([...run.traces[0].series.find(({ name }) => name === 'best').mean.slice(39, 41)], [0.75, 0.25]);
    assert.match(output(FIXTURES, 'export', 'summary', 'format-1.driftlab'), /^base,regret,20,20,20,2$/m);
  });

  it('is drawn by today’s view', async () => {
    const { page } = stage();
    await page.setContent(output(FIXTURES, 'export', 'report', 'format-1.driftlab'));
    await stage().sees('Format 1', 'h1');
    await page.locator('canvas').first().scrollIntoViewIfNeeded();
    await page.locator('canvas[data-drawn]').first().waitFor();
  });
});

describe('saved runs', () => {
  it('keep every double, and any text', () => {
    const leaf = fc.oneof(
      fc.double().map((number) => number + 0),
      fc.float64Array(),
      fc.string({ unit: fc.constantFrom(...'$1:\nNa') }),
    );
    const kept = (value) => assert.deepEqual(unpack(Buffer.concat(pack(value))), value);
    fc.assert(fc.property(fc.array(leaf), kept), { seed: 1 });
  });

  it('are listed, compared and not saved twice', () => {
    const folder = folderWith({ 'a.drift.yaml': text });
    const save = () => output(folder, 'run', 'a.drift.yaml', '--out', 'out', '--json');
    assert.equal(save(), save());
    writeFileSync(join(folder, 'a.drift.yaml'), text.replace('arm: A', 'arm: B'));
    assert.equal(save(), readFileSync(join(folder, 'out/result.json'), 'utf8'));
    assert.equal(JSON.parse(output(folder, 'runs', 'out', '--json')).length, 2);
    const { lines, variants } = JSON.parse(output(folder, 'compare', 'out', '--json'));
    assert.deepEqual(lines.slice(-2), ['-policy: { type: static, arm: A }', '+policy: { type: static, arm: B }']);
    const { was, is } = variants[0].changes.find(({ path }) => path === 'regret');
    assert.deepEqual([was.mean, is.mean], [50, 0]);
  });

  it('are refused when cut short, altered or of a newer format', async () => {
    const whole = readFileSync(join(FIXTURES, 'format-1.driftlab'));
    const store = new RunStore(scratchFolder());
    const refused = (bytes, message) => {
      writeFileSync(store.pathOf('a'), bytes);
      return assert.rejects(store.load('a'), (error) => error instanceof UnreadableRun && message.test(error.message));
    };
    const cuts = fc.nat(whole.length - 1);
    await fc.assert(
      fc.asyncProperty(cuts, (length) => refused(whole.subarray(0, length), /damaged/)),
      { seed: 1 },
    );
    await refused(Buffer.from(whole).fill(7, whole.length - 99, whole.length - 90), /damaged/);
    await refused(
      Buffer.from(whole.toString('latin1').replace('"driftlabRun":1', '"driftlabRun":9'), 'latin1'),
      /Update/,
    );
    assert.match((await store.list())[0].problem, /newer format/);
    await store.delete('a');
    assert.deepEqual(await store.list(), []);
  });

  it('take the manual’s commands', () => {
    const { files, commands } = samplesOf('runs.md');
    const folder = folderWith(files);
    const printed = commands.map((args) => output(folder, ...args));
    assert.match(printed.join('\n'), /Only after: resetting/);
    assert.deepEqual(readdirSync(folder).sort(), ['arms.drift.yaml', 'changes.html', 'runs', 'steps.csv']);
    assert.equal(JSON.parse(output(folder, 'scan', 'steps.csv', '--json')).variants.length, 1);
  });

  it('do not replace someone else’s files', () => {
    const folder = folderWith({ 'a.drift.yaml': text, 'out/summary.csv': 'mine' });
    assert.equal(driftlab(folder, 'run', 'a.drift.yaml', '--out', 'out').status, 2);
    assert.deepEqual(contents(join(folder, 'out')), { 'summary.csv': btoa('mine') });
  });
});

describe('saving whole or not at all', () => {
  it('leaves the folder as it was when its last file does not fit', () => {
    const folder = folderWith({ 'a.drift.yaml': text, 'b.drift.yaml': text.replace('arm: A', 'arm: B') });
    output(folder, 'run', 'a.drift.yaml', '--out', 'out');
    const before = contents(join(folder, 'out'));
    // The report holds the view's script, and is the only file over this limit.
    const limited = [
      '-c',
      'ulimit -f 200; exec "$@"',
      'sh',
      process.execPath,
      CLI,
      'run',
      'b.drift.yaml',
      '--out',
      'out',
    ];
    const { status, stderr } = spawnSync('sh', limited, { cwd: folder, encoding: 'utf8' });
    assert.match(stderr, /^driftlab: Cannot write out.report\.html: it is larger/);
    assert.equal(status, 1);
    assert.deepEqual(contents(join(folder, 'out')), before);
  });

  it('leaves nothing when the disk fills, or the save is cancelled midway', async () => {
    const [run, store, stop] = [await fixture(), new RunStore(scratchFolder()), new AbortController()];
    function* endingIn(fault) {
      yield 'a start';
      yield fault();
    }
    const full = () => assert.fail(Object.assign(new Error('no space'), { code: 'ENOSPC' }));
    await assert.rejects(store.save(run, undefined, { 'a.csv': endingIn(full) }), /a\.csv: the disk is full/);
    const cancel = () => (stop.abort(new Error('cancelled')), 'more');
    await assert.rejects(store.save(run, stop.signal, { 'a.csv': endingIn(cancel) }), /cancelled/);
    assert.deepEqual(readdirSync(store.folder), []);
  });

  it('keeps the file that was there when Ctrl-C stops an export', async () => {
    const folder = folderWith({
      'a.drift.yaml': text.replace('steps: 100', 'steps: 1000000000'),
      'out/steps.csv': 'old',
    });
    const command = started(folder, ['export', 'steps', 'a.drift.yaml', '--out', 'out/steps.csv']);
    await until(() => Object.values(contents(join(folder, 'out'))).some(({ length }) => length > 1000));
    assert.deepEqual(await command.stop('SIGINT'), { status: 130, stdout: '', stderr: 'Cancelled.\n' });
    assert.deepEqual(contents(join(folder, 'out')), { 'steps.csv': btoa('old') });
  });

  it('clears what a killed process left a day ago, and no newer draft', async () => {
    const store = new RunStore(scratchFolder());
    const drafts = ['0', '1'].map((digit) => join(store.folder, `.driftlab-${digit.repeat(36)}.draft`));
    for (const draft of drafts) writeFileSync(draft, 'half');
    utimesSync(drafts[0], 0, 0);
    await store.save(await fixture());
    assert.deepEqual(drafts.map(existsSync), [false, true]);
    assert.equal((await store.list()).length, 1);
  });
});
