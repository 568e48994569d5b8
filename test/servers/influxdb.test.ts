import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import type { Credentials } from '../../src/sources/source';
import { ALARM_TIME, alarmTimes, cpuLog, START } from '../support/cpu-log';
import { load, problemOf, scratchFolder, until, type Loaded } from '../support/data';
import { INFLUX_JWT_SECRET, INFLUX_USER, need, startInflux, type Influx } from '../support/servers';
import { pagerDuty } from '../support/stand-ins';
import { pagingScenario, routingKeyFor, stopWatching, watching } from '../support/watching';

describe('a real InfluxDB', () => {
  const log = cpuLog();
  let server: Influx;
  const read = (query: string, more = {}, secret: Credentials = INFLUX_USER): Promise<Loaded> =>
    load(
      {
        type: 'influxdb',
        url: server.url,
        database: 'shop',
        queries: { m: query },
        from: '2024-02-01',
        to: '2024-02-14 23:55',
        ...more,
      },
      { credentials: { [server.url]: secret } },
    );

  before(async function () {
    need(this, 'influxd', 'influxdb');
    server = await startInflux();
    await server.write([
      ...log.map(([time, value]) => `cpu,host=a value=${value} ${time}`),
      ...[1, 2, 3].map((minute) => `sales,arm=T${minute % 2} n=${minute} ${START + minute * 60_000}`),
      // Two series whose first has just as many points as a reply may hold.
      ...log.slice(0, 1500).flatMap(([time]) => [`edge,arm=a n=1 ${time}`, `edge,arm=b n=2 ${time}`]),
    ]);
  });
  afterEach(stopWatching);
  after(() => server?.stop());

  for (const query of [
    'SELECT value FROM cpu',
    'SELECT * FROM "shop"."autogen"."cpu" ORDER BY time DESC;',
    'select mean("value") from cpu -- where',
    `SELECT max(value) FROM cpu WHERE host = 'group by (' OR host =~ /^a|\\(/ GROUP BY host`,
    'SELECT last(value) FROM cpu WHERE $timeFilter GROUP BY time($__interval) fill(null)',
    'SELECT mean(v) FROM (SELECT value AS v FROM cpu WHERE value > 0) GROUP BY time(5m)',
  ]) {
    it(`gives back the rows put in, past its limit on a reply, for ${query}`, async () => {
      assert.deepEqual((await read(query)).table, log);
    });
  }

  it('gives one alarm, at the time at which the file gives it', async () => {
    const data = {
      type: 'influxdb',
      url: `${server.url}?db=shop`,
      queries: { cpu: 'SELECT value FROM cpu' },
      from: '2024-01-30',
      to: '2024-02-16',
    };
    assert.deepEqual(await alarmTimes(data, { [server.url]: INFLUX_USER }), [ALARM_TIME]);
  });

  it('is watched for points that reach it late, and for a series that is new', async () => {
    const pager = await pagerDuty();
    const now = Date.now();
    const points = (arm: string, from: number, to: number, level: number): string[] =>
      Array.from(
        { length: to - from },
        (_, i) => `live,arm=${arm} v=${level + (i % 3)} ${now - 400_000 + 1000 * (from + i)}`,
      );
    await server.write(points('a', 0, 200, 0));
    const queries = { value: 'SELECT mean(v) FROM live GROUP BY arm' };
    const data = JSON.stringify({
      type: 'influxdb',
      url: server.url,
      database: 'shop',
      queries,
      from: 'now-10m',
      every: '1s',
    });
    const credentials = { ...routingKeyFor(pager).credentials, [server.url]: INFLUX_USER };
    const seen = await watching(pagingScenario(data, pager), scratchFolder(), { credentials });
    await until(() => seen.view?.status === 'no-data');
    await server.write([...points('a', 200, 300, 20), ...points('b', 250, 300, 0)]);
    await until(() => pager.accepted.length > 0);
    assert.match(pager.accepted[0].payload!.summary, /value\.a rose/);
  });

  it('gives a metric for each tag, counts from "from", and takes silence for no data', async () => {
    const { names, table } = await read('SELECT count(n) FROM sales GROUP BY arm', {
      from: '2024-02-01 00:01',
      to: '2024-02-01 00:06',
    });
    assert.deepEqual(names, ['m.T0', 'm.T1']);
    assert.deepEqual(table, [
      [START + 60_000, 1, 2],
      [START + 360_000, NaN, NaN],
    ]);
  });

  it('loses no series when the limit on a reply falls between two', async () => {
    const { names, table } = await read('SELECT n FROM edge GROUP BY arm');
    assert.deepEqual(
      [names, table[0].slice(1)],
      [
        ['m.a', 'm.b'],
        [1, 2],
      ],
    );
  });

  it('shows an empty result as no data', async () => {
    assert.deepEqual((await read('SELECT value FROM absent')).report.notes, ['No data in "m".']);
  });

  it('puts the server’s words on a bad query', async () => {
    assert.match((await problemOf(read('SELECT FROM'))).message, /error parsing query: found FROM/);
    assert.match(
      (await problemOf(read('SELECT value FROM cpu', { database: 'nope' }))).message,
      /database not found: nope/,
    );
  });

  it('takes a token, and says when a password is wrong', async () => {
    const claims = [
      { alg: 'HS256', typ: 'JWT' },
      { username: 'admin', exp: Math.floor(Date.now() / 1000) + 600 },
    ];
    const body = claims.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
    const token = `${body}.${createHmac('sha256', INFLUX_JWT_SECRET).update(body).digest('base64url')}`;
    assert.equal((await read('SELECT value FROM cpu', {}, { token })).rows, 4032);
    assert.equal(
      (await problemOf(read('SELECT value FROM cpu', {}, { user: 'admin', password: 'wrong' }))).code,
      'unauthorized',
    );
  });
});
