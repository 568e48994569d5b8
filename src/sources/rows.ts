import { closeSync, fstatSync, openSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';

const BLOCK_VALUES = 1 << 16;

/** Room for whole rows of `width` values. */
export function rowBlock(width: number, values = BLOCK_VALUES): Float64Array {
  return new Float64Array(Math.max(1, Math.floor(values / width)) * width);
}

/** Takes rows one by one. The row passed is reused by the caller. */
export type RowSink = (row: Float64Array) => void;

/** Writes a file of raw rows: `width` doubles each, the time first. */
export async function writeRows(
  file: string,
  width: number,
  produce: (add: RowSink) => Promise<void> | void,
): Promise<void> {
  const fd = openSync(file, 'w', 0o600);
  const block = rowBlock(width);
  let used = 0;
  try {
    await produce((row) => {
      for (let i = 0; i < width; i++) block[used + i] = row[i];
      used += width;
      if (used < block.length) return;
      writeFileSync(fd, block);
      used = 0;
    });
    writeFileSync(fd, block.subarray(0, used));
  } finally {
    closeSync(fd);
  }
}

/** Replaces a file of rows with what `produce` makes of it. */
export async function rewrite(file: string, width: number, produce: (add: RowSink) => Promise<void>): Promise<void> {
  const next = `${file}.next`;
  try {
    await writeRows(next, width, produce);
    renameSync(next, file);
  } finally {
    rmSync(next, { force: true });
  }
}

/** Reads a file of raw rows. */
export class RowFile {
  readonly rows: number;
  private readonly fd: number;

  constructor(
    file: string,
    readonly width: number,
    mostRows = Infinity,
  ) {
    this.fd = openSync(file, 'r');
    this.rows = Math.min(mostRows, Math.floor(fstatSync(this.fd).size / (8 * width)));
  }

  read(firstRow: number, into: Float64Array): number {
    const rowBytes = 8 * this.width;
    const count = Math.min(Math.floor(into.length / this.width), this.rows - firstRow);
    return count > 0 ? readSync(this.fd, into, 0, count * rowBytes, firstRow * rowBytes) / rowBytes : 0;
  }

  close(): void {
    closeSync(this.fd);
  }
}

/** A file's rows, a reused block at a time. */
export function* blocksOf(file: string, width: number, values?: number): Generator<Float64Array> {
  const source = new RowFile(file, width);
  const block = rowBlock(width, Math.min(values ?? BLOCK_VALUES, source.rows * width));
  try {
    for (let first = 0; first < source.rows; first += block.length / width) {
      yield block.subarray(0, source.read(first, block) * width);
    }
  } finally {
    source.close();
  }
}

export function copyRow(block: Float64Array, start: number, row: Float64Array): Float64Array {
  for (let i = 0; i < row.length; i++) row[i] = block[start + i];
  return row;
}

let lastBreak = 0;

/** Lets messages, such as a cancellation, in between blocks of synchronous work. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  if (performance.now() - lastBreak > 15) {
    await new Promise(setImmediate);
    lastBreak = performance.now();
  }
  signal?.throwIfAborted();
}
