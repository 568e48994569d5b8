import assert from 'node:assert/strict';
import { credentialsFromEnvironment } from '../../src/sources/credentials';
import { checkUrl } from '../../src/sources/http';
import { faultIn } from '../../src/sources/servers/influxql';
import { load, problemOf, type DataSpec } from '../support/data';
import { standIn } from '../support/stand-ins';

const EMPTY = { body: { status: 'success', data: { result: [] } } };
const prometheus = (url: string, more = {}): DataSpec => ({
  type: 'prometheus',
  url,
  queries: { a: 'up' },
  from: 'now-1h',
  ...more,
});

describe('credentials', () => {
  it('come from the environment together with the one origin that may have them', () => {
    const env = {
      DRIFTLAB_PROM_URL: 'https://prom.example.com:443/path',
      DRIFTLAB_PROM_TOKEN: 'a\n',
      DRIFTLAB_DB_URL: 'http://db.example.com:8086',
      DRIFTLAB_DB_USER: 'me',
      DRIFTLAB_DB_PASSWORD: 'b',
      DRIFTLAB_PAGERDUTY_TOKEN: 'c',
      DRIFTLAB_NOWHERE_TOKEN: 'd',
    };
    assert.deepEqual(credentialsFromEnvironment(env), {
      'https://prom.example.com': { token: 'a' },
      'http://db.example.com:8086': { user: 'me', password: 'b' },
      'https://events.pagerduty.com': { token: 'c' },
    });
  });

  it('go to their origin, and to no other by address or by redirect', async () => {
    const other = await standIn(() => EMPTY);
    const own = await standIn(() => ({ status: 307, headers: { location: other.url } }));
    const credentials = { [own.url]: { token: 'hush' } };
    assert.match((await problemOf(load(prometheus(own.url), { credentials }))).message, /not followed/);
    assert.deepEqual([own.requests[0].headers.authorization, other.requests], ['Bearer hush', []]);
    await load(prometheus(other.url), { credentials });
    assert.equal(other.requests[0].headers.authorization, undefined);
  });

  it('are kept out of messages when a server or the HTTP client quotes them', async () => {
    const server = await standIn(({ headers }) => ({ status: 401, body: { error: `bad ${headers.authorization}` } }));
    for (const secret of [{ token: 'hush' }, { token: 'hush\nhush' }, { user: 'me', password: 'hush' }]) {
      const { message } = await problemOf(
        load(prometheus(server.url, { retries: 0 }), { credentials: { [server.url]: secret } }),
      );
      assert.match(message, /\[secret\]/);
      assert.doesNotMatch(message, /hush|bWU6aHVzaA/);
    }
  });

  it('are refused inside an address', () => {
    const urls = [
      'http://me:hush@db.example.com',
      'http://db.example.com/?p=hush',
      'file:///a',
      'http://db.example.com/?db=a',
    ];
    assert.deepEqual(
      urls.map((url) => checkUrl(url)[0]?.code),
      ['secret-in-url', 'secret-in-url', 'bad-url', undefined],
    );
  });
});

describe('a request', () => {
  it('is not made from a workspace that is not trusted', async () => {
    const server = await standIn(() => EMPTY);
    assert.equal((await problemOf(load(prometheus(server.url), { confinedTo: [] }))).code, 'needs-trust');
    assert.deepEqual(server.requests, []);
  });

  it('is tried again after a timeout or a 503, as often as asked', async () => {
    const replies = [undefined, { status: 503 }, EMPTY];
    const server = await standIn(() => replies.shift());
    const { report } = await load(prometheus(server.url, { timeout: '500ms' }));
    assert.deepEqual([server.requests.length, report.notes], [3, ['No data in "a".']]);
    const { message } = await problemOf(load(prometheus(server.url, { timeout: '100ms', retries: 0 })));
    assert.match(message, /no reply in 0.1 s/);
    server.close();
  });

  it('says so when the server is of another kind', async () => {
    const server = await standIn(() => ({ body: '<html>Sign in</html>' }));
    assert.equal((await problemOf(load(prometheus(server.url)))).code, 'unexpected-reply');
  });

  it('never holds InfluxQL that writes', () => {
    for (const query of [
      'DROP DATABASE a',
      'SELECT a FROM b; DROP DATABASE a',
      'select a into c from b',
      '/* SELECT */ DELETE FROM b',
    ]) {
      assert.match(faultIn(query)!, /only reads/);
    }
    assert.equal(faultIn('SELECT "limit", into_cart FROM b; -- note'), undefined);
  });
});
