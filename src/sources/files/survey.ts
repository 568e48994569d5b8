import { parseDate } from '../time';
import { cellText, type Batch, type Cell } from './cells';
import { isMissing, readWritten } from './numbers';

/** A cell that reads two ways, and its line. */
export interface Doubt {
  cell: Cell;
  line: number;
}

/** What a column's cells say about how to read it. */
export class Survey {
  /** Cells that are not missing. */
  filled = 0;
  numbers = 0;
  dates = 0;
  clocks = 0;
  min = Infinity;
  max = -Infinity;
  /** Of numbers, against the one before. */
  rises = 0;
  falls = 0;
  /** Cells that can be read in just this way. */
  readonly only = { point: 0, comma: 0, 'day-first': 0, 'month-first': 0 };
  /** Numbers with no mark in them. */
  bare = 0;
  readonly units = new Map<string, number>();
  doubtfulNumber?: Doubt;
  doubtfulDate?: Doubt;
  private last = NaN;

  constructor(private readonly missing: ReadonlySet<string>) {}

  get isNumeric(): boolean {
    return 2 * this.numbers > this.filled;
  }

  get isDates(): boolean {
    return 2 * this.dates > this.filled;
  }

  add(cell: Cell, batch: Batch, row: number): void {
    const text = cellText(cell);
    if (isMissing(text) || this.missing.has(text)) return;
    this.filled++;
    const written = readWritten(cell);
    if (written) {
      const { point, comma, unit } = written;
      const value = Number.isNaN(point) ? comma : point;
      this.numbers++;
      this.min = Math.min(this.min, value);
      this.max = Math.max(this.max, value);
      if (value > this.last) this.rises++;
      if (value < this.last) this.falls++;
      this.last = value;
      if (this.units.size < 100) this.units.set(unit, (this.units.get(unit) ?? 0) + 1);
      if (point === comma) this.bare++;
      else if (Number.isNaN(comma)) this.only.point++;
      else if (Number.isNaN(point)) this.only.comma++;
      else this.doubtfulNumber ??= { cell, line: batch.lineOf(row) };
      return;
    }
    const dayFirst = parseDate(text, 'day-first');
    const monthFirst = parseDate(text, 'month-first');
    if (Number.isNaN(dayFirst) && Number.isNaN(monthFirst)) {
      if (/^\d{1,2}:\d\d/.test(text)) this.clocks++;
      return;
    }
    this.dates++;
    if (Number.isNaN(monthFirst)) this.only['day-first']++;
    else if (Number.isNaN(dayFirst)) this.only['month-first']++;
    else if (dayFirst !== monthFirst) this.doubtfulDate ??= { cell, line: batch.lineOf(row) };
  }
}
