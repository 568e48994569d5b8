import { parseDate } from '../time';
import { cellText, unnamed } from './cells';
import { isMissing, readWritten } from './numbers';

const UNIT =
  /^(?:[([].*[)\]]|[-=_:+ ]*|%|\p{Sc}|#|[mµun]?s|sec|seconds|min|h|utc|[kmg]i?b|usd|eur|units?|count|[ymdhs:./ -]{8,})$/iu;

export interface Header {
  names: string[];
  /** How many rows come before the data. */
  rows: number;
}

function isValue(cell: string | undefined): boolean {
  if (cell === undefined) return false;
  return (
    readWritten(cell) !== undefined || !Number.isNaN(parseDate(cell, 'day-first')) || !Number.isNaN(parseDate(cell))
  );
}

function filled(row: readonly string[]): number {
  return row.filter((cell) => cell.trim() !== '').length;
}

/** Finds the header among a file's first rows, below any title or notes and above any row of units. */
export function findHeader(rows: readonly string[][], width: number): Header {
  const values = rows.map((row) => row.map(isValue));
  const valued = Array.from({ length: width }, (_, column) => column).filter((column) => {
    const count = values.filter((row) => row[column]).length;
    const last = rows.findLastIndex((row) => row.length >= width && filled(row) > 0);
    return count >= 5 || values[last]?.[column] || count > rows.length / 3;
  });
  const isData = (row: string[], i: number): boolean =>
    2 * row.length > width &&
    valued.some((column) => values[i][column]) &&
    valued.every((column) => values[i][column] || isMissing(row[column]));
  const firstData = rows.findIndex(isData);
  const above = rows.slice(0, firstData < 0 ? rows.length : firstData).map((row, index) => ({ row, index }));
  const wordsIn = ({ row, index }: (typeof above)[number]): number =>
    row.filter((cell, column) => column < width && !isMissing(cell) && !values[index][column]).length;
  const isUnits = (row: string[]): boolean => row.every((cell) => UNIT.test(cell.trim()));

  const worded = above.filter((line) => wordsIn(line) > 0);
  const named = worded.filter(({ row }) => !isUnits(row));
  const candidates = named.length > 0 ? named : worded.slice(0, 1);
  const most = Math.max(...candidates.map(wordsIn));
  const fullest = candidates.filter((line) => wordsIn(line) === most);
  // "about 12" is more likely a spoilt first row than the header.
  const wordy = fullest.findLast(({ row }) => !row.some((cell) => /^\S+ [-\d.,]+$|^[-\d.,]+\D+$/.test(cell)));
  const header = firstData < 0 ? fullest[0] : (wordy ?? fullest.at(-1));
  if (!header) return { names: uniqueNames(Array<string>(width).fill('')), rows: 0 };

  let end = header.index + 1;
  while (end < above.length && isUnits(rows[end])) end++;
  return { names: uniqueNames(header.row), rows: end };
}

function uniqueNames(cells: readonly string[]): string[] {
  const names = new Set<string>();
  cells.forEach((cell, index) => {
    const wanted =
      cellText(cell)
        .replace(/^"(.*)"$/, '$1')
        .replace(/\s+/g, ' ') || unnamed(index);
    let name = wanted;
    for (let copy = 2; names.has(name); copy++) name = `${wanted}_${copy}`;
    names.add(name);
  });
  return [...names];
}
