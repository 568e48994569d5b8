import assert from 'node:assert/strict';
import { join } from 'node:path';
import fc from 'fast-check';
import { sortRows } from '../../src/sources/files/order';
import { blocksOf, writeRows } from '../../src/sources/rows';
import { parseMoment } from '../../src/sources/time';
import { loadText, problemOf, scratchFolder } from '../support/data';

const hour = (at: number): number => Date.UTC(2024, 0, 1, at);
const LOG = `time,arm,click,ms
2024-01-01 00:10,T10,1,10
2024-01-01 00:20,T2,0,20
2024-01-01 02:00,T2,1,
2024-01-01 00:59,T2,1,60
`;

describe('an event log', () => {
  it('is averaged into buckets and counted, and a bucket with no rows is a gap', async () => {
    const { names, table } = await loadText(LOG, { every: '1h' });
    assert.deepEqual(names, ['click', 'ms', 'rows']);
    assert.deepEqual(table, [
      [hour(0), 2 / 3, 30, 3],
      [hour(1), NaN, NaN, NaN],
      [hour(2), 1, NaN, 1],
    ]);
  });

  it('sums what a rate counts, by arm, and an arm that was not served counts zero', async () => {
    const rates = { ctr: { count: 'click', of: 'rows' } };
    const { names, table } = await loadText(LOG, { every: '2h', split: 'arm', aggregate: { ms: 'max' }, rates });
    assert.deepEqual(names, ['click.T2', 'click.T10', 'ms.T2', 'ms.T10', 'rows.T2', 'rows.T10']);
    assert.deepEqual(table, [
      [hour(0), 1, 1, 60, 10, 2, 1],
      [hour(2), 1, 0, NaN, NaN, 1, 0],
    ]);
  });

  it('is split without buckets by putting rows of one time side by side', async () => {
    const text = 'time,arm,n\n2024-01-01 00:00,constructor,1\n2024-01-01 00:00,b,2\n2024-01-01 01:00,b,3';
    const { columns, table } = await loadText(text, { split: 'arm' });
    assert.deepEqual(columns[1], { name: 'n.constructor', metric: 'n', series: 'constructor' });
    assert.deepEqual(table, [
      [hour(0), 2, 1],
      [hour(1), 3, NaN],
    ]);
  });

  it('is refused when a stray time or a split would make it huge', async () => {
    assert.equal((await problemOf(loadText(`${LOG}1970-01-01 00:00,T2,0,1`, { every: '1s' }))).code, 'data-too-large');
    const users = Array.from({ length: 3000 }, (_, i) => `2024-01-01 00:00,u${i},0,1\n`).join('');
    assert.equal((await problemOf(loadText(LOG + users, { split: 'arm' }))).code, 'too-many-series');
  });
});

describe('sorting on disk', () => {
  it('agrees with a stable sort in memory', async () => {
    const file = join(scratchFolder(), 'rows');
    const property = fc.asyncProperty(fc.array(fc.nat(20), { minLength: 1, size: 'large' }), async (times) => {
      const rows = times.map((time, i) => [time, i]);
      await writeRows(file, 2, (add) => rows.forEach((row) => add(Float64Array.from(row))));
      await sortRows(file, 2, undefined, 32);
      assert.deepEqual(
        Array.from(blocksOf(file, 2), (block) => [...block]).flat(),
        rows.sort((a, b) => a[0] - b[0]).flat(),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe('a time in a scenario', () => {
  it('is UTC unless it says otherwise, or relative to now', () => {
    assert.equal(parseMoment('2024-01-01 02:00'), hour(2));
    assert.equal(parseMoment('2024-01-01T02:00:00+01:00'), hour(1));
    assert.equal(parseMoment('now-1h30m', hour(2)), hour(0) + 1_800_000);
  });

  it('is not guessed at', () => {
    for (const text of ['01/02/2024', 'arm 1', '12', '2024-13-01', '2023-02-29', 'now-soon'])
      assert.equal(parseMoment(text), undefined);
  });

  it('agrees with the language on ISO 8601', () => {
    const dates = fc.date({ min: new Date('1000-01-01'), max: new Date('9999-01-01'), noInvalidDate: true });
    fc.assert(
      fc.property(dates, (date) => parseMoment(date.toISOString()) === date.getTime()),
      { seed: 1 },
    );
  });
});
