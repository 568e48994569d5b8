import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRun, RUN_EXTENSION } from '../../src/store/run-file';
import { folderWith } from '../support/cli';
import { ALARM_TIME, alarmTimes, cpuLog, START, STEP_MS } from '../support/cpu-log';
import { load, problemOf, scratchFolder, until, type Loaded } from '../support/data';
import { started } from '../support/package';
import { need, PROMETHEUS_USER, startPrometheus, type Server } from '../support/servers';
import { pagerDuty } from '../support/stand-ins';
import { pagingScenario, routingKeyFor, stopWatching, watching } from '../support/watching';

describe('a real Prometheus', () => {
  const log = cpuLog();
  let server: Server;
  const read = (queries: Record<string, string>, more = {}, password = PROMETHEUS_USER.password): Promise<Loaded> =>
    load(
      { type: 'prometheus', url: server.url, queries, from: '2024-02-01', to: '2024-02-14 23:55', ...more },
      { credentials: { [server.url]: { ...PROMETHEUS_USER, password } } },
    );

  before(async function () {
    need(this, 'promtool', 'prometheus');
    server = await startPrometheus([
      ...log.map(([time, value]) => `cpu ${value} ${time / 1000}`),
      `sales{job="shop",arm="T10"} 1 ${START / 1000}`,
      `sales{job="shop",arm="T2"} 2 ${(START + 3000 * STEP_MS) / 1000}`,
    ]);
  });
  afterEach(stopWatching);
  after(() => server?.stop());

  it('gives back the rows put in', async () => {
    assert.deepEqual((await read({ cpu: 'cpu' })).table, log);
  });

  it('gives one alarm, at the time at which the file gives it', async () => {
    const data = { type: 'prometheus', url: server.url, queries: { cpu: 'cpu' }, from: '2024-01-30', to: '2024-02-16' };
    assert.deepEqual(
      [await alarmTimes(), await alarmTimes(data, { [server.url]: PROMETHEUS_USER })],
      [[ALARM_TIME], [ALARM_TIME]],
    );
  });

  it('leaves its password out of a saved run, and out of all that is printed', async () => {
    const data = { type: 'prometheus', url: server.url, queries: { cpu: 'cpu' }, from: '2024-02-01', to: '2024-02-02' };
    const cwd = folderWith({ 'a.drift.yaml': JSON.stringify({ data }) });
    const { user, password } = PROMETHEUS_USER;
    const env = { DRIFTLAB_P_URL: server.url, DRIFTLAB_P_USER: user, DRIFTLAB_P_PASSWORD: password };
    const printed = await started(cwd, ['run', 'a.drift.yaml', '--out', 'out'], { env }).ended;
    const files = readdirSync(join(cwd, 'out')).map((name) => join(cwd, 'out', name));
    const saved = await readRun(files.find((file) => file.endsWith(RUN_EXTENSION))!);
    assert.equal(saved.result.variants[0].steps, 289);
    const everything = JSON.stringify([printed, saved, files.map((file) => readFileSync(file, 'latin1'))]);
    for (const secret of [password, btoa(`${user}:${password}`)]) assert.ok(!everything.includes(secret));
  });

  it('is watched through an outage, and pages once for a change during it', async () => {
    const pager = await pagerDuty();
    const outage = Math.ceil(Date.now() / 1000) + 2;
    const query = `vector(time() * 7 % 3 + 20 * (time() > bool ${outage}))`;
    const data = JSON.stringify({
      type: 'prometheus',
      url: server.url,
      queries: { value: query },
      from: 'now-1m',
      every: '250ms',
      retries: 0,
    });
    const credentials = { ...routingKeyFor(pager).credentials, [server.url]: PROMETHEUS_USER };
    const seen = await watching(pagingScenario(data, pager), scratchFolder(), { credentials });
    await server.stop();
    await until(() => seen.view?.status === 'no-data' && Date.now() > (outage + 1) * 1000);
    assert.match(seen.view!.reason!, /Cannot reach/);
    await server.start();
    await until(() => pager.accepted.length > 0 && seen.view!.status === 'following');
    await seen.stop();
    assert.deepEqual([pager.actions(), seen.view!.data!.gaps, seen.view!.data!.missing], [['trigger'], 0, {}]);
  });

  it('is asked for more than its 11,000 points in parts', async () => {
    const { table } = await read({ cpu: 'cpu' }, { every: '1m' });
    assert.equal(table.length, 4031 * 5 + 1);
    assert.deepEqual(
      table.filter((_, row) => row % 5 === 0),
      log,
    );
  });

  it('gives a metric for each series, also for one that starts late', async () => {
    const { names, table } = await read({ sales: 'sales' });
    assert.deepEqual(names, ['sales.T2', 'sales.T10']);
    assert.deepEqual(
      [table[0].slice(1), table[3000].slice(1)],
      [
        [NaN, 1],
        [2, NaN],
      ],
    );
  });

  it('shows an empty result, NaN and infinity as no data', async () => {
    const { report } = await read({ none: 'absent_metric', nan: 'cpu * 0 / 0', infinite: 'cpu / 0', cpu: 'cpu' });
    assert.deepEqual(report.missing, { none: 4032, nan: 4032, infinite: 4032 });
  });

  it('puts the server’s words on a bad query', async () => {
    const { path, message } = await problemOf(read({ cpu: 'cpu', bad: 'rate(cpu' }));
    assert.deepEqual(path, ['queries', 'bad']);
    assert.match(message, /parse error: unclosed left parenthesis/);
  });

  it('says when its password is wrong', async () => {
    assert.equal((await problemOf(read({ cpu: 'cpu' }, {}, 'wrong'))).code, 'unauthorized');
  });
});
