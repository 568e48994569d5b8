import { blocksOf, breathe, copyRow, rewrite, rowBlock, RowFile } from '../rows';

/** Values sorted in memory at once. */
const RUN_VALUES = 1 << 21;

export function reverseRows(file: string, width: number, signal?: AbortSignal): Promise<void> {
  return rewrite(file, width, async (add) => {
    const source = new RowFile(file, width);
    const block = rowBlock(width);
    const row = new Float64Array(width);
    try {
      for (let end = source.rows; end > 0; end -= block.length / width) {
        const first = Math.max(0, end - block.length / width);
        source.read(first, block);
        for (let i = end - first - 1; i >= 0; i--) add(copyRow(block, i * width, row));
        await breathe(signal);
      }
    } finally {
      source.close();
    }
  });
}

/** A stable merge sort by time, on disk so that memory stays flat. */
export async function sortRows(
  file: string,
  width: number,
  signal?: AbortSignal,
  runValues = RUN_VALUES,
): Promise<void> {
  const row = new Float64Array(width);
  const runEnds: number[] = [];
  await rewrite(file, width, async (add) => {
    for (const block of blocksOf(file, width, runValues)) {
      const starts = Array.from({ length: block.length / width }, (_, i) => i * width);
      for (const start of starts.sort((a, b) => block[a] - block[b])) add(copyRow(block, start, row));
      runEnds.push((runEnds.at(-1) ?? 0) + starts.length);
      await breathe(signal);
    }
  });
  if (runEnds.length < 2) return;
  await rewrite(file, width, async (add) => {
    const source = new RowFile(file, width);
    try {
      const runs = runEnds.map((end, i) => new Run(source, runEnds[i - 1] ?? 0, end));
      for (let merged = 0; merged < source.rows; merged++) {
        let earliest = runs[0];
        for (const run of runs) if (run.time < earliest.time) earliest = run;
        add(earliest.take(row));
        if (merged % 65_536 === 0) await breathe(signal);
      }
    } finally {
      source.close();
    }
  });
}

/** A cursor over one sorted stretch of a file. */
class Run {
  /** Of the next row; infinite when none is left. */
  time = Infinity;
  private readonly block: Float64Array;
  private at: number;

  constructor(
    private readonly source: RowFile,
    private next: number,
    private readonly end: number,
  ) {
    this.block = rowBlock(source.width, 4096);
    this.at = this.block.length;
    this.settle();
  }

  take(row: Float64Array): Float64Array {
    copyRow(this.block, this.at, row);
    this.at += row.length;
    this.next++;
    this.settle();
    return row;
  }

  private settle(): void {
    if (this.at === this.block.length) {
      this.source.read(this.next, this.block);
      this.at = 0;
    }
    this.time = this.next < this.end ? this.block[this.at] : Infinity;
  }
}
