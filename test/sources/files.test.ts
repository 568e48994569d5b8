import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { ProblemError } from '../../src/core/problem';
import { load, loadText, problemOf, scratchFolder, sourceOf } from '../support/data';

const CLEAN =
  'time,cvr,gmv\n2024-03-12 09:30:00,2.5,1200.75\n2024-03-13 09:30:00,-1.25,980\n2024-03-14 09:30:00,3,15\n';
const TIMES = [12, 13, 14].map((day) => Date.UTC(2024, 2, day, 9, 30));
const TABLE = [
  [TIMES[0], 2.5, 1200.75],
  [TIMES[1], -1.25, 980],
  [TIMES[2], 3, 15],
];
const [HEADER, ...LINES] = CLEAN.trim().split('\n');
const dated = (spell: (day: number, ms: number) => unknown): string =>
  CLEAN.replace(/2024-03-(\d\d) 09:30:00/g, (_, day) => `${spell(+day, TIMES[day - 12])}`);

describe('a file as people save it', () => {
  const spellings: Record<string, string> = {
    'nothing unusual': CLEAN,
    'a byte-order mark and CRLF': `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`,
    'carriage returns alone': CLEAN.replaceAll('\n', '\r'),
    'no last line end': CLEAN.trim(),
    tabs: CLEAN.replaceAll(',', '\t'),
    'semicolons and decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ',').replace('1200', '1.200'),
    'quoted thousands': CLEAN.replace('1200.75', '"1,200.75"'),
    'a title and notes above the header': `Shop report\nExported,2024-03-15\n\n${CLEAN}`,
    'a row of units': `${HEADER}\n(UTC),%,$\n${LINES.join('\n')}`,
    'empty rows, comments and a total': `${HEADER}\n\n${LINES.join('\n,,\n# note\n')}\nTotal,4.25,2195.75\n\n`,
    'its header repeated': `${HEADER}\n${LINES.join(`\n${HEADER}\n`)}`,
    'header case and spaces': CLEAN.replace(HEADER, ' TIME , CVR,Gmv '),
    'percent and currency signs': CLEAN.replace(/,(-?[\d.]+),([\d.]+)/g, ',$1%,$$$2'),
    'a negative in brackets': CLEAN.replace('-1.25', '(1.25)'),
    'a trailing delimiter': CLEAN.replaceAll('\n', ',\n'),
    'an index column': `,${HEADER}\n${LINES.map((line, i) => `${i},${line}`).join('\n')}`,
    'a text column over two lines': `${HEADER},note\n${LINES.map((line) => `${line},"a,\n""b"""`).join('\n')}`,
    'the newest row first': `${HEADER}\n${LINES.toReversed().join('\n')}`,
    'rows out of order': `${HEADER}\n${[LINES[1], LINES[0], LINES[2]].join('\n')}`,
    'an offset from UTC': dated((day) => `2024-03-${day}T15:00:00.000000+05:30`),
    'the day first': dated((day) => `${day}/03/2024 09:30`),
    'the month first': dated((day) => `3/${day}/24 9:30 AM`),
    'month names': dated((day) => `"Mar ${day}, 2024 4:30:00 am -0500"`),
    'HTTP dates': dated((_, ms) => `"${new Date(ms).toUTCString()}"`),
    'epoch seconds': dated((_, ms) => ms / 1000),
    'epoch nanoseconds': dated((_, ms) => `${ms}000000`),
    'spreadsheet days': dated((_, ms) => (ms / 86_400_000 + 25_569).toFixed(6)),
    'the date and the time apart': dated((day) => `2024-03-${day},09:30:00`).replace('time', 'date,time'),
  };
  for (const [name, text] of Object.entries(spellings)) {
    it(`reads with ${name}`, async () => {
      const { names, table } = await loadText(text);
      assert.deepEqual([names.map((one) => one.toLowerCase()), table], [['cvr', 'gmv'], TABLE]);
    });
  }

  it('reads JSON Lines, with nested keys, Python’s NaN and a key that turns up late', async () => {
    const early = '{"ts": 1700000000, "a": {"b": 1}, "c": NaN, "text": "NaN"}\n'.repeat(5000);
    const { names, table } = await loadText(`${early}{"ts": 1700000060, "c": true, "__proto__": "7"}`, {}, 'x.jsonl');
    assert.deepEqual(names, ['a.b', 'c', 'text', '__proto__']);
    assert.deepEqual(table.slice(-2), [
      [1.7e12, 1, NaN, NaN, NaN],
      [1.7e12 + 60_000, NaN, 1, NaN, 7],
    ]);
  });

  it('reads a lone column, with or without a header or decimal commas', async () => {
    for (const text of ['value\n1.5\n""\n3\n', '1.5\nNA\n3', 'value\n1,5\nnull\n3']) {
      const { table, hasTime } = await loadText(text);
      assert.deepEqual([hasTime, table.map(([, value]) => value)], [false, [1.5, NaN, 3]]);
    }
  });

  it('counts gaps, repeated times and empty cells, and reads past an empty column', async () => {
    const rows = [0, 1, 2, 2, 3, 9].map((minute) => `2024-01-01 00:0${minute},${['', -999][minute] ?? 5},`);
    const { report, stepMs } = await loadText(`time,a,b\n${rows.join('\n')}`, { missing: [-999] });
    assert.equal(stepMs, 60_000);
    assert.deepEqual([report.gaps, report.repeatedTimes, report.missing], [1, 1, { a: 2, b: 6 }]);
    assert.deepEqual(report.notes, ['No data in "b".']);
  });

  it('lets a row far down settle the order of day and month', async () => {
    const { report } = await loadText(`date,a\n${'01/02/2024,1\n'.repeat(20_000)}02/13/2024,1\n`);
    assert.equal(report.from, '2024-01-02T00:00:00Z');
  });

  it('gives every number the bits that the language gives it', async () => {
    const numbers = fc.sample(fc.double({ noNaN: true, min: -1e12, max: 1e12 }), { seed: 1, numRuns: 500 });
    const texts = [...numbers.map(String), ...numbers.map((value, i) => (i / 7 + (value % 1)).toFixed(i % 16))];
    const { table } = await loadText(`value\n${texts.join('\n')}`);
    assert.deepEqual(
      table.map(([, value]) => value),
      texts.map(Number),
    );
  });
});

describe('a file that cannot be read as it is', () => {
  const long = `time,a,note\n${'2024-01-01 00:00,1,"x\ny"\n'.repeat(10_000)}`;
  const faults: [code: string, key: string, line: number | undefined, text: string | Buffer][] = [
    ['ambiguous-date', 'timeFormat', 2, 'date,a\n01/02/2024,1\n01/03/2024,2'],
    ['ambiguous-number', 'decimal', 3, 'time;a\n2024-01-01;987\n2024-01-02;1.234'],
    ['bad-number', 'path', 20_002, `${long}2024-01-01 00:00,about 3,z`],
    ['bad-number', 'path', 2, 'value\nabout 3\n1\n2\n3'],
    ['bad-number', 'path', 4, 'value\n1 ms\n2 ms\n3 s'],
    ['bad-number', 'path', 4, 'value\n10%\n20%\n0.3'],
    ['bad-time', 'time', 5, `${CLEAN}2024-02-30 09:30:00,1,1`],
    ['ragged-row', 'path', 5, `${CLEAN}2024-03-15 09:30:00,1,1,200`],
    ['bad-quotes', 'path', 5, `${CLEAN}2024-03-15 09:30:00,"1,1\n2024-03-16 09:30:00,1,1\n`],
    ['not-text', 'path', 1, Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['row-too-long', 'path', 1, '1'.repeat(2 ** 21)],
    ['too-many-columns', 'path', 1, `${'a,'.repeat(3000)}\n${'1,'.repeat(3000)}`],
    ['wrong-format', 'path', 1, '{"a": 1}'],
    ['no-rows', 'path', undefined, HEADER],
    ['no-metrics', 'path', undefined, 'time,arm\n2024-01-01,T0'],
  ];
  for (const [code, key, line, text] of faults) {
    it(`is refused as ${code}, at line ${line}`, async () => {
      const problem = await problemOf(loadText(text));
      assert.deepEqual([problem.code, problem.path, problem.origin?.line], [code, [key], line]);
    });
  }

  it('is read once the key that the message names is set', async () => {
    const { table } = await loadText('date;a\n01/02/2024;987\n01/03/2024;1.234', {
      timeFormat: 'day-first',
      decimal: 'comma',
    });
    assert.deepEqual(table[1], [Date.UTC(2024, 2, 1), 1234]);
  });

  it('suggests the nearest column', async () => {
    assert.deepEqual((await problemOf(loadText(CLEAN, { time: 'tiem' }))).fix, { kind: 'replace', text: 'time' });
  });

  it('gives rows or a problem, whatever is done to it', async () => {
    const edit = fc.tuple(
      fc.nat(CLEAN.length),
      fc.nat(6),
      fc.constantFrom(...'",;\n\r\0-9e%{# ', '', '1e999', '9999999'),
    );
    const property = fc.asyncProperty(
      fc.array(edit, { maxLength: 6 }),
      fc.constantFrom({}, { every: '1d' }),
      async (edits, params) => {
        const text = edits.reduce((old, [at, cut, put]) => old.slice(0, at) + put + old.slice(at + cut), CLEAN);
        const table = await loadText(text, params).then(
          (loaded) => loaded.table,
          (cause) => (cause instanceof ProblemError ? [] : Promise.reject(cause)),
        );
        assert.ok(
          table.every((row, i) => !(row[0] < table[i - 1]?.[0]) && row.every((value) => Math.abs(value) !== Infinity)),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('a workspace that is not trusted', () => {
  it('reads its own files, and none outside it, by path or by link', async () => {
    const [folder, outside] = [scratchFolder(), scratchFolder()];
    for (const place of [folder, outside]) writeFileSync(join(place, 'a.csv'), CLEAN);
    symlinkSync(outside, join(folder, 'link'));
    const access = { folder, confinedTo: [folder] };
    assert.equal((await load({ type: 'csv', path: 'a.csv' }, access)).rows, 3);
    for (const path of [join(outside, 'a.csv'), '../absent.csv', 'link/a.csv']) {
      const { definition, params } = sourceOf({ type: 'csv', path });
      assert.equal((await problemOf(definition.peek(params, access))).code, 'needs-trust');
      assert.equal((await problemOf(load({ type: 'csv', path }, access))).code, 'needs-trust');
    }
  });
});

describe('a look at a file', () => {
  it('goes no further than its head', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'a.csv'), `${CLEAN}${`${LINES[2]}\n`.repeat(20_000)}"broken`);
    const { definition, params } = sourceOf({ type: 'csv', path: 'a.csv' });
    const { headers, stepMs } = await definition.peek(params, { folder });
    assert.deepEqual([headers, stepMs], [['time', 'cvr', 'gmv'], 86_400_000]);
  });
});
