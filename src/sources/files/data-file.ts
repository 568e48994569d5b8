import { breathe } from '../rows';
import { cellText, isAside, type Batch, type Format } from './cells';
import { chooseLayout, type Layout } from './layout';
import type { FileParams } from './params';
import { Survey } from './survey';
import { TextFile } from './text-file';

/** The head of a file, which settles how the rest is read. */
const HEAD = { rows: 500, cells: 10_000, leastRows: 20 };

export interface DataFile {
  file: string;
  format: Format;
  params: FileParams;
  /** Whether it is being followed: a last line with no end is then held back, and a bad row is passed over. */
  growing?: boolean;
}

/**
 * Works out how to read a file from its head. `further` reads on while that leaves a column open, and `whole` reads
 * to the end for keys that turn up late.
 */
export async function surveyFile(
  { file, format, params, growing }: DataFile,
  extent: 'head' | 'further' | 'whole',
  signal?: AbortSignal,
): Promise<{ layout: Layout; head: Batch[] }> {
  const text = new TextFile(file, growing);
  try {
    const reader = format(text);
    const missing = new Set(params.missing?.map(cellText));
    const surveys: Survey[] = [];
    const survey = (batch: Batch, indexes: () => number[]): void => {
      const known = surveys.length;
      while (surveys.length < reader.headers.length) surveys.push(new Survey(missing));
      for (const index of new Set([...indexes(), ...[...surveys.keys()].slice(known)])) {
        batch.rows.forEach((cells, row) => {
          if ((cells[index] ?? '') !== '' && !isAside(cells)) surveys[index].add(cells[index], batch, row);
        });
      }
    };
    const head: Batch[] = [];
    let batch = reader.next();
    for (let rows = 0; batch; batch = reader.next()) {
      const wanted = Math.max(HEAD.leastRows, Math.min(HEAD.rows, Math.floor(HEAD.cells / reader.headers.length)));
      const taken = batch.rows.slice(0, Math.max(0, wanted - rows));
      if (batch.fault && !growing && taken.length === batch.rows.length) throw batch.fault;
      head.push({ lineOf: batch.lineOf, rows: taken });
      survey(head.at(-1)!, () => [...surveys.keys()]);
      rows = surveys.some(({ filled }) => filled > 0) ? rows + taken.length : 0;
      if (rows >= wanted) break;
    }
    let layout = chooseLayout(file, reader, surveys, params);
    if (extent === 'head') return { layout, head };
    for (; batch && (layout.open.length > 0 || extent === 'whole'); batch = reader.next()) {
      survey(batch, () => layout.open.map(({ index }) => index));
      layout = chooseLayout(file, reader, surveys, params);
      await breathe(signal);
    }
    const fault = layout.open.find((open) => open.fault)?.fault;
    if (fault) throw fault;
    return { layout, head };
  } finally {
    text.close();
  }
}
