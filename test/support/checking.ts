import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyse, type Analysis } from '../../src/scenario/analyse';
import { scratchFolder } from './data';

export const SHOP =
  'environment: { type: templates, arms: { T0: { cvr: 0.05 }, T1: { cvr: 0.12 } } }\npolicy: { type: thompson }\n';
export const STREAM = 'stream: { metrics: { x: { type: normal } } }\n';
/** 600 rows of `cpu` and `memory`, five minutes apart from 2024-03-01 00:00. */
export const DATA = 'data: { type: csv, path: log.csv }\n';

let folder: string | undefined;

export function check(text: string): Promise<Analysis> {
  if (folder === undefined) {
    folder = scratchFolder();
    const rows = Array.from(
      { length: 600 },
      (_, i) => `${new Date(Date.UTC(2024, 2, 1, 0, 5 * i)).toISOString()},${i % 7},1`,
    );
    writeFileSync(join(folder, 'log.csv'), ['time,cpu,memory', ...rows].join('\n'));
  }
  return analyse(text, { folder });
}

/** A scenario with «» around the one thing that must be underlined, and what the message must say. */
export type Case = [title: string, marked: string, message: RegExp];

export function itUnderlines(severity: 'error' | 'warning', cases: Case[]): void {
  for (const [title, marked, message] of cases) {
    it(`underlines ${title}`, async () => {
      const text = marked.replace(/[«»]/g, '');
      const { diagnostics, plan } = await check(text);
      const shown = diagnostics.map(({ range: { start, end } }) =>
        [text.slice(0, start.offset), '«', text.slice(start.offset, end.offset), '»', text.slice(end.offset)].join(''),
      );
      assert.deepEqual(shown, [marked], JSON.stringify(diagnostics.map((each) => each.message)));
      const [found] = diagnostics;
      const before = marked.slice(0, marked.indexOf('«')).split('\n');
      assert.deepEqual([found.range.start.line, found.range.start.column], [before.length, before.at(-1)!.length + 1]);
      assert.match(found.message, message);
      assert.equal(found.severity, severity);
      assert.equal(plan === undefined, severity === 'error');
    });
  }
}

export async function assertSound(text: string): Promise<NonNullable<Analysis['plan']>> {
  const { diagnostics, plan } = await check(text);
  assert.deepEqual(
    diagnostics.map(({ message }) => message),
    [],
  );
  return plan!;
}
