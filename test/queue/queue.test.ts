import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI, folderWith } from '../support/cli';
import { scratchFolder, until } from '../support/data';
import { output, started } from '../support/package';
import { samplesOf } from '../support/samples';
import { askRedis, need, REDIS_PASSWORD, startRedis, type Server } from '../support/servers';

const bandit = `environment: { type: bernoulli, arms: { A: { p: 0.3 }, B: { p: 0.5 } } }
policy: { type: thompson }
`;
const FILES = {
  'sweep.drift.yaml': `${bandit}steps: 500
replicates: 20
drift: [{ at: 250, set: { B.p: 0.1 } }]
detectors: { drop: { type: cusum, warmup: 50, falseAlarmEvery: 100 } }
sweep: { drift.0.at: [100, 200, 300] }`,
  'short.drift.yaml': `${bandit}steps: 100`,
  'long.drift.yaml': `${bandit}steps: 3000000\nreplicates: 2`,
  'endless.drift.yaml': `${bandit}steps: 2000000000\nreplicates: 1`,
  'data.drift.yaml':
    'data: { type: csv, path: x.csv }\ndetectors: { d: { type: page-hinkley, delta: 0, threshold: 1 } }',
  'x.csv': 'x\n1\n1\n9\n',
};

/** A copy of the built command whose engine is not the same. */
function otherBuild(): string {
  const [dist, copy] = [dirname(CLI), scratchFolder()];
  for (const name of ['cli.js', 'queue.js', 'worker.js']) copyFileSync(join(dist, name), join(copy, name));
  appendFileSync(join(copy, 'worker.js'), '// Another version.\n');
  symlinkSync(join(dist, '../node_modules'), join(copy, 'node_modules'));
  return join(copy, 'cli.js');
}

describe('a run on a queue', () => {
  let redis: Server;
  let folder: string;
  let commands: ReturnType<typeof started>[];

  const start = (args, options?) => commands[commands.push(started(folder, args, options)) - 1];
  const address = (password = REDIS_PASSWORD) => redis.url.replace('//', `//:${password}@`);
  const run = (name, url = address()) => start(['run', `${name}.drift.yaml`, '--json', '--queue', url]);
  const local = (name) => output(folder, 'run', `${name}.drift.yaml`, '--json');
  const locks = () => askRedis(redis.url, 'keys', '*:lock');
  /** Those of a run: its lease, its answers and its jobs. */
  const leftovers = () => askRedis(redis.url, 'keys', '*-*-*-*-*');
  async function worker(cli = CLI) {
    const env = { DRIFTLAB_QUEUE_PASSWORD: REDIS_PASSWORD };
    const command = start(['worker', '--queue', redis.url, '--workers', '1'], { env, cli });
    await until(() => command.said.stderr.includes('Working for'));
    return command;
  }
  async function fails(command, message, expected = 1) {
    const { status, stdout, stderr } = await command.ended;
    assert.match(stderr, message);
    assert.deepEqual([status, stdout, stderr.trim().split('\n').length], [expected, '', 1]);
  }

  before(function () {
    need(this, 'redis-server', 'redis-server');
    folder = folderWith(FILES);
  });
  beforeEach(async () => {
    commands = [];
    redis = await startRedis();
  });
  afterEach(async () => {
    const ended = await Promise.all(commands.map(({ stop }) => stop('SIGKILL')));
    await redis.stop();
    assert.doesNotMatch(JSON.stringify(ended), /test-password/);
  });

  it('gives the bytes of a local run, calibration included, and leaves nothing in Redis', async () => {
    const workers = await Promise.all([worker(), worker()]);
    assert.deepEqual(await run('sweep').ended, { status: 0, stdout: local('sweep'), stderr: '' });
    assert.match(askRedis(redis.url, 'info', 'commandstats').join(), /cmdstat_rpush:/);
    for (const { stop } of workers) assert.equal((await stop('SIGTERM')).status, 0);
    assert.deepEqual([leftovers(), askRedis(redis.url, 'hlen', 'driftlab:workers')], [[], ['0']]);
  });

  it('gives the same bytes when a worker is killed midway', async () => {
    const first = await worker();
    const running = run('long');
    await until(() => locks().length > 0);
    await first.stop('SIGKILL');
    assert.equal(locks().length, 1);
    await worker();
    assert.deepEqual(await running.ended, { status: 0, stdout: local('long'), stderr: '' });
  });

  it('gives the same bytes when Redis restarts, and forgets the jobs', async () => {
    await worker();
    const running = run('long');
    await until(() => locks().length > 0);
    await redis.stop();
    await redis.start();
    assert.deepEqual(await running.ended, { status: 0, stdout: local('long'), stderr: '' });
  });

  it('takes its work back on Ctrl-C, so that the worker is free', async () => {
    await worker();
    const running = run('endless');
    await until(() => locks().length > 0);
    assert.equal((await running.stop('SIGINT')).status, 130);
    assert.deepEqual(leftovers(), []);
    assert.equal((await run('short').ended).status, 0);
  });

  it('keeps real data on this machine, and says so', async () => {
    await worker();
    const { stdout, stderr } = await run('data').ended;
    assert.equal(stdout, local('data'));
    assert.match(stderr, /stay on this machine/);
    assert.doesNotMatch(askRedis(redis.url, 'info', 'commandstats').join(), /cmdstat_rpush:/);
  });

  it('refuses a worker of another version, alone or beside a good one', async () => {
    await worker(otherBuild());
    await fails(run('sweep'), /refused: they are of another version.*Install the same/);
    await worker();
    const { stdout, stderr } = await run('short').ended;
    assert.equal(stdout, local('short'));
    assert.match(stderr, /^A worker of Driftlab .* is refused/);
  });

  it('takes the manual’s commands', async () => {
    const here = (word) => (word.startsWith('redis:') ? address() : word);
    const [serve, ask] = samplesOf('queue.md').commands.map((args) => args.map(here));
    const { said } = start(serve);
    await until(() => said.stderr.includes('Working for'));
    const { status, stdout } = await start(ask).ended;
    assert.deepEqual([status, stdout], [0, output(folder, ...ask.slice(0, -2))]);
  });

  it('says when there are no workers', () => fails(run('sweep'), /no workers on redis:.*"driftlab worker/));

  it('says when there is no Redis', async () => {
    await redis.stop();
    for (const command of [run('sweep'), start(['worker', '--queue', address()])])
      await fails(command, /Cannot use Redis at redis:\/\/127\.0\.0\.1:\d+ \(ECONNREFUSED\)/);
  });

  it('never repeats a password that is wrong, or an address that is malformed', async () => {
    await fails(run('sweep', address('wrong-test-password')), /WRONGPASS.*DRIFTLAB_QUEUE_PASSWORD/);
    await fails(run('sweep', redis.url), /NOAUTH.*DRIFTLAB_QUEUE_PASSWORD/);
    await fails(run('sweep', address('a/test-password')), /Percent-encode/, 2);
    await fails(start(['worker']), /--queue needs an address/, 2);
  });
});
