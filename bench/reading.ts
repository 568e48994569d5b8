import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../src/core/random';
import { dataSources } from '../src/sources';
import { cpuSeconds } from './support/cpu';

const ROWS = 1_000_000;

/** Reads a million rows in each format, beside the shortest code that parses the same file with no checks. */
export async function run(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'driftlab-bench-'));
  const random = new Random('reading');
  const rows = Array.from({ length: ROWS }, (_, i) => ({
    time: new Date(1.7e12 + i * 60_000).toISOString(),
    value: random.normal().toFixed(4),
  }));
  const csv = `time,value\n${rows.map(({ time, value }) => `${time},${value}`).join('\n')}`;
  const jsonl = rows.map(({ time, value }) => `{"time":"${time}","value":${value}}`).join('\n');
  rows.length = 0;
  const cellsOf = (line: string): string[] => line.split(',');
  const cases = [
    { name: 'CSV', type: 'csv', text: csv, cellsOf, params: {} },
    { name: 'CSV into hourly buckets', type: 'csv', text: csv, cellsOf, params: { every: '1h' } },
    {
      name: 'JSON Lines',
      type: 'jsonl',
      text: jsonl,
      cellsOf: (line: string) => Object.values<string>(JSON.parse(line)),
      params: {},
    },
  ];
  const table = [];
  try {
    for (const { name, type, text, cellsOf, params } of cases) {
      const path = join(folder, 'data');
      writeFileSync(path, text);
      const source = dataSources.find((other) => other.type === type)!;
      const ours = await cpuSeconds(() => source.load({ path, ...params }, { folder }, join(folder, 'spool')));
      const naive = await cpuSeconds(() => {
        const values = new Float64Array(2 * (ROWS + 1));
        readFileSync(path, 'utf8')
          .split('\n')
          .forEach((line, i) => {
            const [time, value] = cellsOf(line);
            values[2 * i] = Date.parse(time);
            values[2 * i + 1] = Number(value);
          });
      });
      table.push({
        file: name,
        'CPU seconds': +ours.toFixed(2),
        'speed against split and Date.parse': +(naive / ours).toFixed(2),
      });
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  console.table(table);
}
