import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { describeDuration } from '../../core/duration';
import { counted, LIMITS } from '../limits';
import { blocksOf, breathe, rewrite, writeRows } from '../rows';
import type { DataShape, Glimpse, Spool } from '../source';
import { dataColumn, describeSpool, usualStep } from '../spool';
import { isoTime } from '../../core/time';
import { Buckets, gatheredColumns, planGathering, SeriesNames, type Gathering } from './buckets';
import { surveyFile, type DataFile } from './data-file';
import type { Layout } from './layout';
import { reverseRows, sortRows } from './order';
import { readRecords, RecordCleaner } from './records';
import { fileFault } from './text-file';

/** A file this small is read in a few milliseconds, so it can be checked whole while the user types. */
const SMALL_BYTES = 2 ** 18;

function shapeOf(source: DataFile, layout: Layout, series: SeriesNames): DataShape {
  const gathering = planGathering(layout, source.params);
  const columns = gathering
    ? gatheredColumns(gathering, layout.split === undefined ? undefined : series.sorted())
    : layout.numbers.map(({ name }) => dataColumn(name));
  if (columns.length === 0) {
    const found = layout.headers.slice(0, 12).join(', ');
    throw fileFault(
      'no-metrics',
      `${basename(source.file)} has no column of numbers (it has: ${found}). Add one, or count its rows with "every".`,
    );
  }
  return { columns, headers: layout.headers, hasTime: layout.time !== undefined, stepMs: gathering?.everyMs };
}

export async function peekFile(source: DataFile): Promise<Glimpse> {
  const { layout, head } = await surveyFile(source, 'head');
  const series = new SeriesNames(layout.numbers.length + 1);
  const times: number[] = [];
  const cleaner = new RecordCleaner(source, layout);
  for (const batch of head) {
    cleaner.clean(batch, layout.headers.length, (row, cells) => {
      times.push(row[0]);
      if (layout.split !== undefined) series.idOf(cells[layout.split]);
    });
  }
  const shape = shapeOf(source, layout, series);
  const stepMs = shape.stepMs ?? usualStep(times);
  if (statSync(source.file).size > SMALL_BYTES || layout.open.length > 0 || planGathering(layout, source.params))
    return { ...shape, stepMs };
  const all: number[] = [];
  const { headers } = await readRecords(source, layout, (row) => void all.push(row[0]));
  const whole = all.length > 0 && headers.length === layout.headers.length;
  return { ...shape, stepMs, times: whole ? Float64Array.from(all).sort() : undefined };
}

/** What a pass over the file found. Its records are in the spool: a time, the numbers, and any series' number. */
interface Pass {
  layout: Layout;
  width: number;
  series: SeriesNames;
  notes: string[];
  rows: number;
  rises: number;
  falls: number;
  first: number;
  last: number;
  growing?: boolean;
}

async function spoolRecords(
  source: DataFile,
  file: string,
  extent: 'further' | 'whole',
  signal?: AbortSignal,
): Promise<Pass> {
  const { layout } = await surveyFile(source, extent, signal);
  const { split } = layout;
  const width = 1 + layout.numbers.length + (split === undefined ? 0 : 1);
  const series = new SeriesNames(layout.numbers.length + 1);
  const pass: Pass = {
    layout,
    width,
    series,
    notes: [],
    rows: 0,
    rises: 0,
    falls: 0,
    first: Infinity,
    last: -Infinity,
  };
  const labelled = new Float64Array(width);
  const previous = Float64Array.of(NaN);
  let lateKeys = false;
  await writeRows(file, width, async (add) => {
    const { notes, headers } = await readRecords(
      source,
      layout,
      (row, cells) => {
        const time = row[0];
        pass.rows++;
        if (time > previous[0]) pass.rises++;
        else if (time < previous[0]) pass.falls++;
        if (time < pass.first) pass.first = time;
        if (time > pass.last) pass.last = time;
        previous[0] = time;
        if (split === undefined) return add(row);
        labelled.set(row);
        labelled[width - 1] = series.idOf(cells[split]);
        add(labelled);
      },
      signal,
    );
    pass.notes = notes;
    lateKeys = headers.length > layout.headers.length;
  });
  return lateKeys && extent !== 'whole' ? spoolRecords(source, file, 'whole', signal) : pass;
}

export async function loadFile(source: DataFile, file: string, signal?: AbortSignal): Promise<Spool> {
  const pass = await spoolRecords(source, file, 'further', signal);
  const { layout, width, notes, rises, falls } = pass;
  if (pass.rows === 0)
    throw fileFault('no-rows', `${basename(source.file)} has no rows of data. ${notes.join(' ')}`.trim());
  const shape = shapeOf(source, layout, pass.series);
  if (falls > rises) {
    await reverseRows(file, width, signal);
    notes.push('The newest row came first, so the order was reversed.');
  }
  if (falls > 0 && rises > 0) {
    await sortRows(file, width, signal);
    notes.push(`Sorted by time: it ran the wrong way in ${counted(Math.min(falls, rises), 'place')}.`);
  }
  const gathering = planGathering(layout, source.params);
  if (gathering) await gather(file, { ...pass, growing: source.growing }, gathering, shape.columns.length, signal);
  return describeSpool(file, shape, notes, signal);
}

async function gather(
  file: string,
  pass: Pass,
  gathering: Gathering,
  columns: number,
  signal?: AbortSignal,
): Promise<void> {
  const { width, first, last, series } = pass;
  const { everyMs } = gathering;
  const rows = everyMs ? Math.ceil((last - first) / everyMs) : pass.rises + pass.falls;
  if (rows * (columns + 1) > LIMITS.cells) {
    throw fileFault(
      'data-too-large',
      `From ${isoTime(first)} to ${isoTime(last)} there would be ${counted(rows, 'row')} of ${counted(columns, 'column')}, over the limit of ${counted(LIMITS.cells, 'cell')}. Set a longer "every", or remove stray times.`,
      'every',
    );
  }
  const sorted = series.sorted();
  const places = series.names.map((name) => sorted.indexOf(name));
  await rewrite(file, columns + 1, async (add) => {
    const buckets = new Buckets(gathering, Math.max(1, places.length), add);
    for (const block of blocksOf(file, width)) {
      for (let at = 0; at < block.length; at += width) {
        buckets.add(block, at, places.length > 0 ? places[block[at + width - 1]] : 0);
      }
      await breathe(signal);
    }
    if (!pass.growing) buckets.close();
    else buckets.closeIfWhole();
  });
  if (everyMs) pass.notes.push(`Gathered ${counted(pass.rows, 'row')} into buckets of ${describeDuration(everyMs)}.`);
}
