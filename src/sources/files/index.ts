import type { Spec } from '../../core/component';
import { warning } from '../../core/problem';
import { defineData, type Access, type DataDefinition } from '../source';
import type { Format } from './cells';
import { CsvReader } from './csv';
import { surveyFile, type DataFile } from './data-file';
import { FileFeed } from './feed';
import { JsonLinesReader } from './jsonl';
import { loadFile, peekFile } from './load';
import { fileParams, type FileParams } from './params';
import { readRecords, type RecordSink } from './records';
import { locate } from './text-file';

const FORMATS: Record<string, Format> = {
  csv: (text, known) => new CsvReader(text, known),
  jsonl: (text, known) => new JsonLinesReader(text, known),
};

function dataFile(type: string, params: FileParams, access: Access): DataFile {
  return { file: locate(params.path, access), format: FORMATS[type], params };
}

function defineFile(type: string, summary: string): DataDefinition<typeof fileParams> {
  return defineData({
    type,
    summary,
    params: fileParams,
    example: { path: `metrics.${type}` },
    check: ({ aggregate, every, split }) =>
      aggregate && every === undefined && split === undefined
        ? [
            warning(
              'unused-aggregate',
              ['aggregate'],
              '"aggregate" does nothing without "every". Add that, or remove it.',
            ),
          ]
        : [],
    peek: async (params, access) => peekFile(dataFile(type, params, access)),
    load: async (params, access, file, signal) => loadFile(dataFile(type, params, access), file, signal),
    history: async (params, access, file, signal) =>
      loadFile({ ...dataFile(type, params, access), growing: true }, file, signal),
    follow: (params, access, seen, signal) =>
      new FileFeed(() => ({ ...dataFile(type, params, access), growing: true }), seen, signal),
  });
}

export const csv = defineFile('csv', 'A file of rows with commas, semicolons, tabs or bars between cells.');
export const jsonl = defineFile('jsonl', 'A file with one JSON object on each line.');

/** The `data` section that reads a file, going by its name. */
export function dataSpecFor(path: string): Spec & { path: string } {
  return { type: /\.(?:jsonl|ndjson|jsonlines|json)$/i.test(path) ? 'jsonl' : 'csv', path };
}

/** A file's cleaned records, one for each row as written: not sorted, bucketed or split. */
export interface Records {
  /** Every column, in the order of a record's `cells`. `cellText` tidies a cell. */
  headers: string[];
  timeColumn?: string;
  /** The numeric columns: `row[i + 1]` is the value of `metrics[i]`, and `row[0]` the time. Missing is NaN. */
  metrics: string[];
  /** Streams the file, as often as wanted. Returns notes for the user. */
  each(take: RecordSink): Promise<string[]>;
}

export async function openRecords(params: FileParams, access: Access, signal?: AbortSignal): Promise<Records> {
  const source = dataFile(dataSpecFor(params.path).type, params, access);
  const { layout } = await surveyFile(source, 'further', signal);
  return {
    headers: layout.headers,
    timeColumn: layout.time && layout.headers[layout.time.index],
    metrics: layout.numbers.map(({ name }) => name),
    each: async (take) => (await readRecords(source, layout, take, signal)).notes,
  };
}
