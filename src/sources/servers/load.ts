import { parseDuration } from '../../core/duration';
import { error, ProblemError } from '../../core/problem';
import { counted, LIMITS } from '../limits';
import { blocksOf, breathe, rewrite, writeRows } from '../rows';
import type { DataShape, Spool } from '../source';
import { dataColumn, describeSpool, naturalOrder } from '../spool';
import { parseMoment } from '../time';
import { gridUpTo, latestSettled, pagesOf } from './pages';
import { nameSeries } from './series';
import type { Connection, Dialect, Grid, ServerParams } from './server';

export function serverShape({ queries, every }: ServerParams): DataShape {
  const headers = Object.keys(queries);
  return { columns: headers.map((name) => dataColumn(name)), headers, stepMs: parseDuration(every), hasTime: true };
}

/** Rows from a relative start fall on round times, so that two runs a moment apart read the same ones. */
export function historyGrid(dialect: Dialect, params: ServerParams): Grid {
  const now = Date.now();
  const everyMs = parseDuration(params.every)!;
  const from = parseMoment(params.from, now)!;
  const first = params.from.trim().startsWith('now') ? Math.ceil(from / everyMs) * everyMs : from;
  return gridUpTo(first, Math.min(parseMoment(params.to, now)!, latestSettled(dialect, params, now)), everyMs);
}

export function checkSize({ points }: Grid, columns: number): void {
  if (columns > LIMITS.columns) {
    const message = `The queries give over ${counted(LIMITS.columns, 'column')}. Aggregate their series, as in "sum by (arm) (…)".`;
    throw new ProblemError(error('too-many-series', ['queries'], message));
  }
  if (points * (columns + 1) > LIMITS.cells) {
    const message = `That is ${counted(points, 'row')} of ${counted(columns, 'column')}, over the limit of ${counted(LIMITS.cells, 'cell')}. Set a longer "every" or a later "from".`;
    throw new ProblemError(error('data-too-large', ['every'], message));
  }
}

/** @param live Leaves out the empty rows at the end, whose data may yet come. */
export async function loadServer(dialect: Dialect, connection: Connection, file: string, live = false): Promise<Spool> {
  const { params, signal } = connection;
  const grid = historyGrid(dialect, params);
  const shape = serverShape(params);
  checkSize(grid, shape.columns.length);

  // The columns are known only after the last page, so values are first kept as (row, series, value).
  const seen = new Map<string, number>();
  const notes = new Set<string>();
  await writeRows(file, 3, async (add) => {
    const entry = new Float64Array(3);
    for await (const page of pagesOf(dialect, connection, grid)) {
      const ids = page.series.map(({ key }) => seen.get(key) ?? seen.set(key, seen.size).get(key)!);
      checkSize(grid, seen.size);
      for (const warning of page.warnings) notes.add(warning);
      for (let point = 0; point < page.points; point++) {
        entry[0] = (page.first - grid.first) / grid.everyMs + point;
        page.series.forEach(({ values }, i) => {
          entry[1] = ids[i];
          entry[2] = values[point];
          if (Number.isFinite(entry[2])) add(entry);
        });
      }
    }
  });

  const found = shape.headers.flatMap((metric) => {
    const named = nameSeries(metric, [...seen.keys()]).sort((a, b) => naturalOrder(a.column.name, b.column.name));
    return named.length > 0 ? named : [{ column: dataColumn(metric), key: '' }];
  });
  const places = new Map(found.map(({ key }, i) => [seen.get(key), i + 1]));
  const row = new Float64Array(found.length + 1).fill(NaN);
  await rewrite(file, row.length, async (add) => {
    let rows = 0;
    const finishRowsBefore = (next: number): void => {
      for (; rows < next; rows++) {
        row[0] = grid.first + rows * grid.everyMs;
        add(row);
        row.fill(NaN);
      }
    };
    for (const block of blocksOf(file, 3)) {
      for (let at = 0; at < block.length; at += 3) {
        finishRowsBefore(block[at]);
        row[places.get(block[at + 1])!] = block[at + 2];
      }
      await breathe(signal);
    }
    finishRowsBefore(live ? rows + 1 : grid.points);
  });
  const spool = await describeSpool(file, { ...shape, columns: found.map(({ column }) => column) }, [...notes], signal);
  return { ...spool, seriesKeys: found.map(({ key }) => key) };
}
