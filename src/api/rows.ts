import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DataColumn } from '../core/table';
import type { SpoolStore } from '../runner/spools';
import type { Spool } from '../sources/source';
import { dataColumn, describeSpool, naturalOrder } from '../sources/spool';
import { parseDate } from '../sources/time';
import type { Row, Time, Value } from './types';

/** The name of a metric that is given as bare numbers. */
export const ONLY_METRIC = 'value';

/** The range of a `Date`. */
const LATEST_MS = 8.64e15;

export function isRow(given: unknown): given is Row {
  return typeof given === 'object' && given !== null;
}

export function millisecondsOf(time: unknown): number {
  const ms = typeof time === 'string' ? parseDate(time) : time instanceof Date ? time.getTime() : time;
  if (typeof ms === 'number' && Math.abs(ms) <= LATEST_MS) return ms;
  throw new TypeError(`${String(time)} is not a time. Give a Date, epoch milliseconds or ISO 8601.`);
}

/** NaN for a missing value. An infinite one, as from a division by zero, is missing too. */
export function numberOf(value: unknown, name: string): number {
  if (typeof value === 'number') return Number.isFinite(value) ? value : NaN;
  if (value === null) return NaN;
  const fault = value === undefined ? 'is absent' : `is of type ${typeof value}`;
  throw new TypeError(`The metric "${name}" ${fault}. Give a number, or null for a missing value.`);
}

/** A series is found under its metric, where an arm with no traffic may be left out, or by its own name. */
export function cellOf(row: Row, { name, metric, series }: DataColumn): number {
  const value = row[metric];
  if (series === undefined) return numberOf(value, metric);
  if (row[name] !== undefined) return numberOf(row[name], name);
  if (value === null) return NaN;
  if (!isRow(value)) throw new TypeError(`The metric "${metric}" has several series. Give { ${series}: …, … }.`);
  return Object.hasOwn(value, series) ? numberOf(value[series] ?? null, name) : NaN;
}

/** The keys that ever hold a number, or numbers by series. */
function columnsOf(rows: readonly Row[]): DataColumn[] {
  const metrics = new Map<string, Set<string>>();
  for (const row of rows) {
    for (const [metric, value] of Object.entries(row)) {
      const split = isRow(value) && !(value instanceof Date);
      if (metric === 'time' || !(split || typeof value === 'number')) continue;
      if (!metrics.has(metric)) metrics.set(metric, new Set());
      if (split) for (const series of Object.keys(value)) metrics.get(metric)!.add(series);
    }
  }
  return [...metrics].flatMap(([metric, all]) =>
    all.size === 0 ? [dataColumn(metric)] : [...all].sort(naturalOrder).map((series) => dataColumn(metric, series)),
  );
}

/** Stands in for a scenario's data with the caller's rows. Bare numbers are those of `metric`. */
export function spoolsOf(history: Iterable<Row | Value>, metric: string): SpoolStore {
  const rows = Array.from(history, (given): Row => (isRow(given) ? given : { [metric]: numberOf(given, metric) }));
  const columns = columnsOf(rows);
  if (columns.length === 0) throw new RangeError('The history holds no numbers. Give some rows, or leave it out.');
  const hasTime = rows[0].time !== undefined;
  const width = 1 + columns.length;
  const values = new Float64Array(rows.length * width).fill(NaN);
  rows.forEach((row, index) => {
    const at = index * width;
    if (hasTime) values[at] = millisecondsOf(row.time as Time);
    if (values[at] < values[at - width])
      throw new RangeError(`Row ${index} of the history is older than the one before. Sort it, oldest first.`);
    columns.forEach((column, offset) => {
      if (Object.hasOwn(row, column.metric) && row[column.metric] !== undefined)
        values[at + 1 + offset] = cellOf(row, column);
    });
  });
  let folder: string | undefined;
  let spool: Spool;
  return {
    async load(_spec, signal) {
      const file = join((folder ??= mkdtempSync(join(tmpdir(), 'driftlab-'))), 'history.rows');
      writeFileSync(file, values);
      return (spool = await describeSpool(file, { columns, headers: [], hasTime }, [], signal));
    },
    of: () => spool,
    dispose: () => void (folder && rmSync(folder, { recursive: true, force: true })),
  };
}
