import type { TextFile } from './text-file';

/** JSON keeps its numbers; a short row has no cell. */
export type Cell = string | number | undefined;

export interface Batch {
  rows: Cell[][];
  /** The line on which a row starts. It may be slow: it is for messages. */
  lineOf(row: number): number;
  /** What is wrong with the line after these rows. The next batch starts past it. */
  fault?: Error;
}

/** A file's format: its text as rows of cells under named columns. */
export interface CellReader {
  /** Unique. In JSON Lines they grow as new keys turn up. */
  readonly headers: string[];
  /** Between cells, in a format that has one. */
  readonly delimiter?: string;
  next(): Batch | undefined;
}

/** @param known The headers of the file that this one replaced, for when it has none of its own. */
export type Format = (text: TextFile, known?: readonly string[]) => CellReader;

export function cellText(cell: Cell): string {
  return String(cell ?? '')
    .trim()
    .normalize();
}

export const SUMMARY = /^(?:(?:grand |sub)?totals?|sum|average|mean)\b:?$/i;
export const COMMENT = /^(?:#(?![A-Z/0]+[!?]?$)|\/\/|```)/;

/** Whether a row's first cell marks it as totals or a comment. */
export function isAside([first]: Cell[]): boolean {
  return typeof first === 'string' && (SUMMARY.test(first) || COMMENT.test(first));
}

/** A cell as a message shows it. */
export function quoted(cell: Cell): string {
  const text = cellText(cell);
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** Names match whatever their case and surrounding spaces. */
export function nameKey(name: string): string {
  return cellText(name).toLowerCase();
}

export function indexOfName(names: readonly string[], name: string): number {
  return names.includes(name) ? names.indexOf(name) : names.map(nameKey).indexOf(nameKey(name));
}

/** The name of a column whose header is empty. */
export function unnamed(index: number): string {
  return `column${index + 1}`;
}
