import assert from 'node:assert/strict';
import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Feed, Polled } from '../../src/sources/source';
import { Journal } from '../../src/watch/journal';
import { problemOf, scratchFolder, sourceOf } from '../support/data';

const HEADER = 'time,value\n';
const at = (minute: number): string => new Date(Date.UTC(2024, 0, 1, 0, minute)).toISOString();
const rows = (...minutes: number[]): string => minutes.map((minute) => `${at(minute)},${minute}\n`).join('');

/** A file that has been read up to its end, and is now followed. */
async function following(text: string, more = {}) {
  const folder = scratchFolder();
  const file = join(folder, 'log');
  writeFileSync(file, text);
  const { definition, params } = sourceOf({ type: 'csv', path: 'log', ...more });
  const journal = new Journal(await definition.history(params, { folder }, join(folder, 'journal')), 0);
  let feed: Feed = definition.follow(params, { folder }, journal);
  const followed = {
    file,
    polled: undefined as Polled | undefined,
    /** The new rows' values. */
    async poll(): Promise<number[]> {
      const values: number[] = [];
      followed.polled = await feed.poll((row) => {
        journal.append(row);
        values.push(...row.subarray(1));
      });
      return values;
    },
    append: (more: string) => (appendFileSync(file, more), followed.poll()),
    write: (anew: string) => (writeFileSync(file, anew), followed.poll()),
    restart() {
      feed.close();
      feed = definition.follow(params, { folder }, journal);
    },
  };
  assert.deepEqual(await followed.poll(), []);
  return followed;
}

describe('a growing file', () => {
  it('gives a line only once it is whole', async () => {
    const log = await following(`${HEADER}${rows(0, 1)}${at(2)},2`);
    assert.deepEqual(await log.append('5'), []);
    assert.deepEqual(await log.append(`\r\n${rows(3)}`), [25, 3]);
  });

  it('loses no row to rotation, whether or not the new file has a header', async () => {
    const log = await following(HEADER + rows(0, 1));
    appendFileSync(log.file, rows(2));
    renameSync(log.file, `${log.file}.1`);
    assert.deepEqual(await log.write(HEADER + rows(3)), [2, 3]);
    assert.deepEqual(await log.write(''), []);
    assert.deepEqual(await log.append(rows(4, 5)), [4, 5]);
    assert.deepEqual(await log.write(`value,time\n6,${at(6)}\n`), [6]);
  });

  it('repeats no row when it is exported again, even newest first, or after a restart', async () => {
    const log = await following(HEADER + rows(2, 1, 0));
    assert.deepEqual(await log.write(HEADER + rows(4, 3, 2, 1, 0)), [3, 4]);
    assert.deepEqual(await log.write(HEADER + rows(3, 4, 4)), [4]);
    log.restart();
    assert.deepEqual(await log.append(rows(4, 5)), [4, 5]);
  });

  it('is told from its successor by its values when it has no times', async () => {
    const log = await following('value\n1\n2\n');
    log.restart();
    assert.deepEqual(await log.append('3\n'), [3]);
    assert.deepEqual([...(await log.write('value\n1\n7\n')), ...(await log.poll())], [1, 7]);
    log.restart();
    assert.deepEqual(await log.append('8\n'), [8]);
  });

  it('goes on past bad rows, and says so', async () => {
    const log = await following(HEADER + rows(0, 1));
    assert.deepEqual(await log.append(`${at(2)},oops\nnever,1\n9024-01-01,1\n${at(3)},"3\n${at(4)},"4"\n`), [NaN, 4]);
    assert.match(log.polled!.warnings[0], /^Passed over 4 faults/);
  });

  it('is waited for while it is gone', async () => {
    const log = await following(HEADER + rows(0, 1));
    rmSync(log.file);
    assert.equal((await problemOf(log.poll())).code, 'missing-file');
    assert.deepEqual(await log.write(HEADER + rows(2)), [2]);
  });

  it('gives a bucket once a later one has begun, with rows from before and after a restart', async () => {
    const log = await following(HEADER + rows(0, 5, 10), { every: '10m' });
    assert.deepEqual(await log.append(rows(14)), []);
    log.restart();
    assert.deepEqual(await log.append(rows(18, 30)), [14, 3, NaN, NaN]);
  });

  it('gives a split row once every series has reported, and reports a new series', async () => {
    const line = (minute: number, arm: string): string =>
      `{"time": "${at(minute)}", "arm": "${arm}", "n": ${minute}}\n`;
    const log = await following(line(0, 'a') + line(0, 'b') + line(1, 'b'), { type: 'jsonl', split: 'arm' });
    assert.deepEqual(await log.append(line(1, 'a')), [1, 1]);
    assert.deepEqual(await log.append(line(2, 'c')), []);
    assert.deepEqual(
      log.polled!.wider!.columns.map(({ name }) => name),
      ['n.a', 'n.b', 'n.c'],
    );
  });
});
