import { basename } from 'node:path';
import { ProblemError, unknownName, type Path } from '../../core/problem';
import { cellText, indexOfName, quoted, unnamed, type CellReader } from './cells';
import type { DecimalMark } from './numbers';
import type { FileParams } from './params';
import type { Survey } from './survey';
import { faultAt, fileFault } from './text-file';

export type TimeFormat = NonNullable<FileParams['timeFormat']> | 'year' | 'yyyymmdd';

export interface TimeColumn {
  index: number;
  /** A column with the time of day, beside one of dates. */
  clock?: number;
  /** Absent where each cell speaks for itself. */
  format?: TimeFormat;
}

export interface NumberColumn {
  index: number;
  name: string;
  mark: DecimalMark;
  unit: string;
}

/** How to read a file's cells. */
export interface Layout {
  headers: string[];
  time?: TimeColumn;
  split?: number;
  numbers: NumberColumn[];
  /** Columns that the cells surveyed leave open, with the fault to report if the rest of the file does too. */
  open: { index: number; fault?: ProblemError }[];
  notes: string[];
}

const TIME_WORD = /(?:^|[^a-z])(?:time|timestamp|date|datetime|ts|epoch|unix|at|day|month|year|ds|t)(?:$|[^a-z])/;
const COUNTER = /^(?:step|index|idx|row|#|unnamed: 0|time|t|day|week|period)$/i;
const IDENTIFIER = /(?:^|[_ .-])(?:id|ID|Id)$|[a-z]Id$/;

export function chooseLayout(file: string, reader: CellReader, surveys: Survey[], params: FileParams): Layout {
  const headers = [...reader.headers];
  if (surveys.every(({ filled }) => filled === 0)) {
    throw fileFault(
      'no-rows',
      `${basename(file)} has no rows of data. It needs a header and at least one row of numbers.`,
    );
  }
  const find = (name: string, path: Path): number => {
    const index = indexOfName(headers, name);
    if (index < 0) throw new ProblemError(unknownName('column', name, headers, path));
    return index;
  };
  const layout: Layout = { headers, numbers: [], open: [], notes: [] };
  const timeIndex = params.time === undefined ? findTime(headers, surveys) : find(params.time, ['time']);
  if (timeIndex >= 0) layout.time = timeColumn(file, layout, timeIndex, surveys, params);
  if (params.split !== undefined) layout.split = find(params.split, ['split']);

  const isMetric = (index: number): boolean => {
    const survey = surveys[index];
    const name = headers[index];
    if (index === timeIndex || index === layout.split) return false;
    if (survey.filled === 0) return name !== unnamed(index);
    if (!survey.isNumeric) {
      if (timeIndex < 0 && /^(?:date|time)/i.test(name))
        layout.notes.push(`"${name}" could not be read as times, so rows are taken in the file's order.`);
      else if (survey.numbers > 0) layout.notes.push(`"${name}" is mostly text, so it is not a metric.`);
      return false;
    }
    const counts =
      (COUNTER.test(name) || name === unnamed(0)) && survey.falls === 0 && survey.rises === survey.numbers - 1;
    if (!(counts || IDENTIFIER.test(name)) || headers.length === 1) return true;
    layout.notes.push(`"${name}" labels rows, so it is not a metric. List it in "columns" to make it one.`);
    return false;
  };
  const indexes = params.columns?.map((name, i) => find(name, ['columns', i])) ?? [...headers.keys()].filter(isMetric);
  for (const index of new Set(indexes)) {
    const survey = surveys[index];
    const mark = params.decimal ?? decimalMark(survey, surveys, reader.delimiter);
    if (survey.filled === 0) layout.open.push({ index });
    if (mark === undefined) {
      const { cell, line } = survey.doubtfulNumber!;
      const message = `${quoted(cell)} in "${headers[index]}" may have a decimal mark or a thousands mark. Set "decimal: point" or "decimal: comma" in the scenario's data.`;
      layout.open.push({ index, fault: faultAt(file, line, 'ambiguous-number', message, 'decimal') });
    }
    const [unit] = [...survey.units].sort((a, b) => b[1] - a[1])[0] ?? [''];
    if (unit === '%') layout.notes.push(`"${headers[index]}" is in percent, as written: 2.5% is 2.5.`);
    layout.numbers.push({ index, name: headers[index], mark: mark ?? 'point', unit });
  }
  return layout;
}

/** What a column of numbers is as times: nothing, epoch counts (`{}`), or a format. */
function numericTime(name: string, { isNumeric, min, max, rises, falls }: Survey): { format?: TimeFormat } | undefined {
  if (!isNumeric) return undefined;
  if (min >= 1e8) return {};
  if (min >= 19_000_101 && max <= 21_001_231) return { format: 'yyyymmdd' };
  if (rises > 0 && falls > 0 && !/date|stamp/i.test(name)) return undefined;
  if (min >= 20_000 && max <= 80_000) return { format: 'spreadsheet' };
  return /year/i.test(name) && min >= 1000 && max <= 2200 ? { format: 'year' } : undefined;
}

function findTime(headers: string[], surveys: Survey[]): number {
  const scores = surveys.map((survey, index): number => {
    const name = headers[index];
    const named = TIME_WORD.test(name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase());
    if (survey.isDates) return named ? 4 : 3;
    // A large count is an epoch time only if it is named so, or has the size of a recent one and keeps one direction.
    const seconds = survey.min / 1000 ** Math.floor((Math.log10(survey.min) - 8) / 3);
    const recent = survey.min >= 1e8 && seconds > 9e8 && seconds < 2.5e9 && survey.max < 1.5 * survey.min;
    if (named && numericTime(name, survey) && (survey.min < 1e8 || recent || !(survey.rises && survey.falls))) return 2;
    return index === 0 && headers.length > 1 && survey.isNumeric && recent && !(survey.rises && survey.falls) ? 1 : 0;
  });
  const best = Math.max(...scores);
  return best > 0 ? scores.indexOf(best) : -1;
}

function timeColumn(
  file: string,
  layout: Layout,
  index: number,
  surveys: Survey[],
  params: FileParams,
): TimeColumn | undefined {
  const survey = surveys[index];
  const name = layout.headers[index];
  const beside = surveys[index + 1];
  const clock =
    beside && 2 * beside.clocks > beside.filled && /^(?:time|hour|clock)/i.test(layout.headers[index + 1])
      ? index + 1
      : undefined;
  if (params.timeFormat) return { index, clock, format: params.timeFormat };
  if (survey.isNumeric) {
    const numeric = numericTime(name, survey);
    if (!numeric)
      layout.notes.push(
        `"${name}" holds no dates, so rows are taken in the file's order. If it holds epoch times, set "timeFormat".`,
      );
    return numeric && { index, ...numeric };
  }
  const { only, doubtfulDate } = survey;
  if (only['day-first'] + only['month-first'] > 0) {
    return { index, clock, format: only['day-first'] >= only['month-first'] ? 'day-first' : 'month-first' };
  }
  if (!doubtfulDate) return { index, clock };
  // Nowhere is a date with dots written month first.
  if (!/^\d+\./.test(cellText(doubtfulDate.cell))) {
    const message = `${quoted(doubtfulDate.cell)} may have the day or the month first, and no other row settles it. Set "timeFormat: day-first" or "timeFormat: month-first" in the scenario's data.`;
    layout.open.push({ index, fault: faultAt(file, doubtfulDate.line, 'ambiguous-date', message, 'timeFormat') });
  }
  return { index, clock, format: 'day-first' };
}

/** By the column's own cells, then the other columns', then the delimiter. Undefined where 1,234 reads both ways. */
function decimalMark(survey: Survey, all: Survey[], delimiter?: string): DecimalMark | undefined {
  for (const witnesses of [[survey], all.filter(({ isNumeric }) => isNumeric)]) {
    const lead = witnesses.reduce((sum, { only }) => sum + only.point - only.comma, 0);
    if (lead !== 0) return lead > 0 ? 'point' : 'comma';
  }
  if (!survey.doubtfulNumber) return 'point';
  const hasComma = cellText(survey.doubtfulNumber.cell).includes(',');
  // Three decimals on every number is a fixed format. Beside whole numbers, they may well be thousands.
  const fixed = survey.bare === 0;
  if (delimiter === ';') return fixed ? (hasComma ? 'comma' : 'point') : undefined;
  return !hasComma || (!fixed && delimiter === ',') ? 'point' : undefined;
}
