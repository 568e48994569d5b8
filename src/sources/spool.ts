import { createHash } from 'node:crypto';
import type { DataColumn, Table } from '../core/table';
import { blocksOf, breathe, RowFile } from './rows';
import type { DataShape, Spool } from './source';
import { Tally } from './tally';

const WAITS_SAMPLED = 20_000;

export function openTable(spool: Spool): Table & { close(): void } {
  const file = new RowFile(spool.file, spool.columns.length + 1, spool.rows);
  return {
    rows: spool.rows,
    columns: spool.columns,
    read: (firstRow, into) => file.read(firstRow, into),
    close: () => file.close(),
  };
}

/** NaN past the table's ends, and in data without times. */
export function timeAt(table: Table, row: number): number {
  const one = new Float64Array(table.columns.length + 1);
  return row >= 0 && table.read(row, one) > 0 ? one[0] : NaN;
}

export function dataColumn(metric: string, series?: string): DataColumn {
  return series === undefined ? { name: metric, metric } : { name: `${metric}.${series}`, metric, series };
}

let collator: Intl.Collator | undefined;

/** T2 before T10. */
export function naturalOrder(a: string, b: string): number {
  return (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
}

/** The median wait between distinct times. */
export function usualStep(times: readonly number[]): number | undefined {
  const sorted = Float64Array.from(times).sort();
  const waits = sorted.map((time, i) => time - sorted[i - 1]).filter((wait) => wait > 0);
  return waits.sort()[(waits.length - 1) >> 1];
}

/** Takes stock of a finished file of rows in time order. */
export async function describeSpool(
  file: string,
  shape: DataShape,
  notes: string[],
  signal?: AbortSignal,
): Promise<Spool> {
  const { columns, hasTime } = shape;
  const width = columns.length + 1;
  const stepMs = shape.stepMs ?? (hasTime ? usualStep(firstTimes(file, width)) : undefined);
  const hash = createHash('sha1').update(JSON.stringify(columns));
  const tally = new Tally(columns, stepMs);
  for (const block of blocksOf(file, width)) {
    hash.update(block);
    tally.add(block);
    await breathe(signal);
  }
  const report = tally.report(notes);
  return { ...shape, stepMs, file, rows: report.rows, digest: hash.digest('hex'), report };
}

function firstTimes(file: string, width: number): number[] {
  const times: number[] = [];
  for (const block of blocksOf(file, width)) {
    for (let at = 0; at < block.length; at += width) {
      if (block[at] !== times.at(-1) && times.push(block[at]) > WAITS_SAMPLED) return times;
    }
  }
  return times;
}
