import {
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rowBlock } from '../sources/rows';

/** A file of raw rows that is added to and read at once. */
export class RowLog {
  private readonly fd: number;
  private readonly block: Float64Array;
  private written: number;
  private waiting = 0;

  /** Half a row, left by a crash, is written over. */
  constructor(
    file: string,
    readonly width: number,
  ) {
    this.fd = openSync(file, constants.O_RDWR | constants.O_CREAT, 0o600);
    this.written = Math.floor(fstatSync(this.fd).size / (8 * width));
    this.block = rowBlock(width, 8192);
  }

  /** One with no name on disk, so that nothing is left behind however the process ends. */
  static scratch(width: number): RowLog {
    const folder = mkdtempSync(join(tmpdir(), 'driftlab-'));
    try {
      return new RowLog(join(folder, 'rows'), width);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  get rows(): number {
    return this.written + this.waiting;
  }

  append(row: Float64Array): void {
    if (this.waiting * this.width === this.block.length) this.flush();
    this.block.set(row, this.waiting++ * this.width);
  }

  read(firstRow: number, into: Float64Array): number {
    const rowBytes = 8 * this.width;
    const count = Math.min(Math.floor(into.length / this.width), this.rows - firstRow);
    if (count <= 0) return 0;
    this.flush();
    return readSync(this.fd, into, 0, count * rowBytes, firstRow * rowBytes) / rowBytes;
  }

  /** Whole rows from `from` up to `to`, as far as they exist. */
  slice(from: number, to: number): Float64Array {
    const rows = new Float64Array(Math.max(0, Math.min(to, this.rows) - from) * this.width);
    this.read(from, rows);
    return rows;
  }

  /** Returns once the rows are on the disk. */
  sync(): void {
    this.flush();
    fdatasyncSync(this.fd);
  }

  close(): void {
    closeSync(this.fd);
  }

  private flush(): void {
    const rowBytes = 8 * this.width;
    for (let done = 0; done < this.waiting * rowBytes;) {
      done += writeSync(this.fd, this.block, done, this.waiting * rowBytes - done, this.written * rowBytes + done);
    }
    this.written += this.waiting;
    this.waiting = 0;
  }
}
