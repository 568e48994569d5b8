import { DAY_MS } from '../../core/duration';
import { counted } from '../limits';
import { breathe } from '../rows';
import { fromEpoch, midnight, parseDate } from '../time';
import { cellText, COMMENT, isAside, nameKey, SUMMARY, quoted, type Batch, type Cell } from './cells';
import type { DataFile } from './data-file';
import type { Layout, NumberColumn, TimeColumn } from './layout';
import { isMissing, readPlain, readWritten } from './numbers';
import { faultAt, TextFile } from './text-file';

/** Days from a spreadsheet's day 0 to 1970. */
const SPREADSHEET_EPOCH = 25_569;

/** Takes a row's time and numbers, in a reused array, and all of its cells as they were written. */
export type RecordSink = (row: Float64Array, cells: Cell[]) => void;

/** Turns cells into times and numbers, and passes over rows that are not data. */
export class RecordCleaner {
  private readonly row: Float64Array;
  private readonly missing: Set<string>;
  private readonly skipped = new Map<string, { count: number; line: number }>();

  /** @param onFault Hears of a bad row or cell, which is then passed over. By default it is thrown. */
  constructor(
    private readonly source: DataFile,
    private readonly layout: Layout,
    private readonly onFault = (fault: Error): void => {
      throw fault;
    },
  ) {
    this.row = new Float64Array(layout.numbers.length + 1).fill(NaN);
    this.missing = new Set(source.params.missing?.map(cellText));
  }

  get notes(): string[] {
    return [...this.skipped].map(
      ([why, { count, line }]) => `Left out ${counted(count, 'row')} ${why}, from line ${line}.`,
    );
  }

  /** @param width How many cells a row may have. */
  clean(batch: Batch, width: number, take: RecordSink): void {
    const { row, missing } = this;
    const { time, numbers } = this.layout;
    const { rows } = batch;
    for (let i = 0; i < rows.length; i++) {
      const cells = rows[i];
      let plain = cells.length <= width && missing.size === 0;
      if (time) plain = !Number.isNaN((row[0] = readTime(cells, time))) && plain;
      else if (numbers.length < width) plain &&= !isAside(cells);
      for (let j = 0; j < numbers.length; j++) {
        const { index, mark, unit } = numbers[j];
        const cell = cells[index];
        const value = typeof cell === 'string' ? readPlain(cell, mark === 'point' ? 46 : 44) : (cell ?? NaN);
        // Among percentages, a bare 0.5 may be a half or half a percent.
        const finite = value - value === 0 && (unit !== '%' || value === 0);
        row[j + 1] = finite ? value : NaN;
        if (!finite && !(time && (cell === '' || cell === undefined))) plain = false;
      }
      if (plain || this.mend(batch, i, width)) take(row, cells);
    }
    if (batch.fault) this.onFault(batch.fault);
  }

  /** The slow way, for a row with anything unusual in it. Returns whether it is data. */
  private mend(batch: Batch, i: number, width: number): boolean {
    const { row, layout } = this;
    const cells = batch.rows[i];
    const fault = (code: string, message: string, key?: string): false => {
      this.onFault(faultAt(this.source.file, batch.lineOf(i), code, message, key));
      return false;
    };
    const skip = (why: string): false => {
      const seen = this.skipped.get(why) ?? { count: 0, line: batch.lineOf(i) };
      this.skipped.set(why, { ...seen, count: seen.count + 1 });
      return false;
    };
    if (Number.isNaN(row[0])) {
      if (cells.every((cell) => /^(?:|[-=_*]{3,})$/.test(cellText(cell)))) return false;
      if (COMMENT.test(cellText(cells[0]))) return false;
      if (layout.headers.every((name, j) => nameKey(name) === nameKey(cellText(cells[j])))) return false;
      if (cells.some((cell) => SUMMARY.test(cellText(cell)))) return skip('of totals');
      if (layout.time) {
        const cell = cells[layout.time.index];
        if (isMissing(cell)) return skip('with no time');
        return fault(
          'bad-time',
          `${quoted(cell)} in "${layout.headers[layout.time.index]}" is not a time. Write it as 2024-03-01 12:00:00, with an offset such as +01:00 unless it is UTC, or name another column in "time".`,
          'time',
        );
      }
    }
    if (cells.length > width && cells.slice(width).some((cell) => cellText(cell) !== '')) {
      return fault(
        'ragged-row',
        `it has ${cells.length} cells and the header has ${width}. Put quotes around a cell that holds the delimiter.`,
      );
    }
    layout.numbers.forEach((column, j) => {
      const cell = cells[column.index];
      if (this.missing.size > 0 && (this.missing.has(cellText(cell)) || this.missing.has(String(row[j + 1]))))
        row[j + 1] = NaN;
      else if (Number.isNaN(row[j + 1]) && !isMissing(cell)) {
        const value = readNumber(cell, column);
        row[j + 1] = Number.isFinite(value) ? value : NaN;
        if (!Number.isNaN(value)) return;
        fault(
          'bad-number',
          `${quoted(cell)} in "${column.name}" is not a number like the others. Mend it, list it in "missing", or leave the column out of "columns".`,
        );
      }
    });
    return true;
  }
}

function readNumber(cell: Cell, { mark, unit }: NumberColumn): number {
  const written = readWritten(cell);
  return written && (written.unit === unit || (written.unit === '' && unit !== '%')) ? written[mark] : NaN;
}

function readTime(cells: Cell[], { index, clock, format }: TimeColumn): number {
  const cell = cells[index];
  if (cell === undefined) return NaN;
  if (format === undefined || format === 'day-first' || format === 'month-first') {
    if (typeof cell === 'number') return fromEpoch(cell);
    const count = cell[4] === '-' ? NaN : readPlain(cell, 46);
    if (!Number.isNaN(count)) return fromEpoch(count);
    const time = parseDate(clock === undefined ? cell : `${cell} ${cells[clock]}`, format);
    return Number.isNaN(time) ? fromEpoch(readCount(cell)) : time;
  }
  const count = readCount(cell);
  if (format === 'year') return midnight(count, 1, 1);
  if (format === 'yyyymmdd') return midnight(Math.floor(count / 1e4), Math.floor(count / 100) % 100, count % 100);
  // A spreadsheet's fraction of a day is saved to about a second.
  const seconds = format === 'spreadsheet' ? Math.round(((count - SPREADSHEET_EPOCH) * DAY_MS) / 1000) : count;
  return new Date(Math.round(format === 'milliseconds' ? count : seconds * 1000)).getTime();
}

function readCount(cell: Cell): number {
  const written = readWritten(cell);
  return written?.unit !== '' ? NaN : Number.isNaN(written.point) ? written.comma : written.point;
}

/** Streams a file's records in the order written. Returns notes on what it left out, and the headers that it met. */
export async function readRecords(
  source: DataFile,
  layout: Layout,
  take: RecordSink,
  signal?: AbortSignal,
): Promise<{ notes: string[]; headers: string[] }> {
  const text = new TextFile(source.file, source.growing);
  try {
    const reader = source.format(text);
    const cleaner = new RecordCleaner(source, layout, source.growing ? () => {} : undefined);
    for (let batch = reader.next(); batch; batch = reader.next()) {
      cleaner.clean(batch, reader.headers.length, take);
      await breathe(signal);
    }
    return { notes: [...layout.notes, ...cleaner.notes], headers: reader.headers };
  } finally {
    text.close();
  }
}
