import { basename } from 'node:path';
import type { DataColumn, DataReport } from '../core/table';
import { blocksOf, copyRow, writeRows } from '../sources/rows';
import type { Polled, Seen, Spool } from '../sources/source';
import { describeSpool } from '../sources/spool';
import { Tally } from '../sources/tally';
import { RowLog } from './row-log';
import type { Saved } from './saved';

/** Thresholds are calibrated anew whenever a column's values have doubled in number, between these counts. */
export const STUDIED_VALUES = { least: 50, enough: 10_000 };

function valuesIn({ rows, missing }: DataReport, { name }: DataColumn): number {
  return rows - (Object.hasOwn(missing, name) ? missing[name] : 0);
}

/** Every row that a watch has had, on disk. */
export class Journal implements Seen {
  readonly columns: readonly DataColumn[];
  readonly seriesKeys?: readonly string[];
  private readonly log: RowLog;
  private readonly tally: Tally;

  /** @param studied Its first rows, on which thresholds are calibrated. */
  constructor(
    readonly studied: Spool,
    public mark: number,
  ) {
    this.columns = studied.columns;
    this.seriesKeys = studied.seriesKeys;
    this.log = new RowLog(studied.file, studied.columns.length + 1);
    this.tally = new Tally(studied.columns, studied.stepMs);
    for (const block of blocksOf(studied.file, this.log.width)) this.tally.add(block);
  }

  get rows(): number {
    return this.log.rows;
  }

  get report(): DataReport {
    return this.tally.report(this.studied.report.notes);
  }

  /**
   * Whether there is now so much more data that the thresholds should be found again. An incident's rows would be
   * taken for the baseline, so during one that is done only for a column that had no baseline at all.
   */
  isOutgrown(duringIncident: boolean): boolean {
    const { report } = this;
    const { least, enough } = STUDIED_VALUES;
    return this.columns.some((column) => {
      const [studied, now] = [valuesIn(this.studied.report, column), valuesIn(report, column)];
      return studied < least ? now >= 2 * least : !duringIncident && studied < enough && now >= 2 * studied;
    });
  }

  /** As `WatchState` keeps it, so that the folder can be moved. */
  get savedSpool(): Spool {
    return { ...this.studied, file: basename(this.studied.file) };
  }

  /** All of the rows so far. */
  whole(): Spool {
    this.sync();
    return { ...this.studied, rows: this.rows, report: this.report };
  }

  read(firstRow: number, into: Float64Array): number {
    return this.log.read(firstRow, into);
  }

  append(row: Float64Array): void {
    this.log.append(row);
    this.tally.add(row);
  }

  sync(): void {
    this.log.sync();
  }

  close(): void {
    this.log.close();
  }

  /** A journal of the same rows, all of them studied, with any new columns empty so far. */
  async renewed(saved: Saved, wider?: Polled['wider']): Promise<Journal> {
    this.sync();
    const { file: old, headers, hasTime, stepMs } = this.studied;
    const { columns, seriesKeys } = wider ?? this.studied;
    const file = wider ? saved.newJournal() : old;
    if (wider) {
      const row = new Float64Array(columns.length + 1).fill(NaN);
      const known = row.subarray(0, this.log.width);
      await writeRows(file, row.length, (add) => {
        for (const block of blocksOf(old, known.length)) {
          for (let at = 0; at < block.length; at += known.length) {
            copyRow(block, at, known);
            add(row);
          }
        }
      });
    }
    const spool = await describeSpool(file, { columns, headers, hasTime, stepMs }, this.report.notes);
    return new Journal({ ...spool, seriesKeys }, this.mark);
  }
}
