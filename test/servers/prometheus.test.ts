import assert from 'node:assert/strict';
import { cpuLog, START, STEP_MS } from '../support/cpu-log';
import { load, problemOf, type Loaded } from '../support/data';
import { need, PROMETHEUS_USER, startPrometheus, type Server } from '../support/servers';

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
  after(() => server?.stop());

  it('gives back the rows put in', async () => {
    assert.deepEqual((await read({ cpu: 'cpu' })).table, log);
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
