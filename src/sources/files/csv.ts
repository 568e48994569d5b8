import Papa from 'papaparse';
import { counted, LIMITS } from '../limits';
import type { Batch, CellReader } from './cells';
import { findHeader } from './header';
import { readWritten } from './numbers';
import { faultAt, type TextFile } from './text-file';

/** In order of preference: a comma is the likeliest to be part of a number or a name. */
const DELIMITERS = ['\t', ';', '|', ','];
const HEAD_ROWS = 60;
/** In a growing file, quotes still open after this many lines are taken for a mistake. */
const LINES_AWAITED = 20;

/** Only the streaming parser says where the last whole row ended. Its "fast mode" is the slower one here. */
function parse(text: string, delimiter: string, preview = 0): Papa.ParseResult<string[]> {
  return new Papa.Parser({ delimiter, newline: '\n', fastMode: false, preview }).parse(text, 0, true);
}

/** The delimiter that gives the most rows one width, and that width. */
function findDelimiter(head: string): { delimiter: string; width: number } {
  const lines = head.split('\n', HEAD_ROWS).filter((line) => line.trim() !== '');
  // One column under one name, where a comma can only be part of a number.
  const single =
    !/[\t;|,]/.test(lines[0] ?? '') && lines.slice(1).every((line) => readWritten(line) || !line.includes(','));
  let best = { delimiter: single ? ';' : ',', width: 1, rows: lines.length / 3 };
  for (const delimiter of single ? [] : DELIMITERS) {
    const counts = new Map<number, number>();
    for (const { length } of parse(head, delimiter, HEAD_ROWS).data) counts.set(length, (counts.get(length) ?? 0) + 1);
    for (const [width, rows] of counts) {
      if (width > 1 && rows > best.rows * (best.width > 1 && best.delimiter !== delimiter ? 1.25 : 1))
        best = { delimiter, width, rows };
    }
  }
  return best;
}

function linesIn(rows: readonly string[][]): number {
  return rows.reduce((lines, row) => lines + row.join('').split('\n').length, 0);
}

export class CsvReader implements CellReader {
  readonly headers: string[];
  readonly delimiter: string;
  private line = 1;
  /** Text read but not yet handed out: the head, or a row whose quotes are still open. */
  private rest: string;
  private unparsed = true;

  constructor(
    private readonly text: TextFile,
    known?: readonly string[],
  ) {
    const head = (text.next(1) ?? '') + (text.next(2) ?? '');
    if (/^\s*(?:\{\s*"|\[\s*\{)/.test(head)) {
      throw faultAt(
        text.file,
        1,
        'wrong-format',
        'this is JSON, not CSV. Use "type: jsonl", or name the file *.jsonl.',
      );
    }
    const { delimiter, width } = findDelimiter(head);
    const { data } = parse(head, delimiter, HEAD_ROWS);
    if (data.some((row) => row.length > LIMITS.columns)) {
      throw faultAt(
        text.file,
        1,
        'too-many-columns',
        `there are over ${counted(LIMITS.columns, 'column')}. Export fewer.`,
      );
    }
    const header = findHeader(data, width);
    this.delimiter = delimiter;
    this.headers = known && header.rows === 0 ? [...known] : header.names;
    this.line += linesIn(data.slice(0, header.rows));
    this.rest = head
      .split('\n')
      .slice(this.line - 1)
      .join('\n');
  }

  next(): Batch | undefined {
    const { text, line } = this;
    const piece = this.unparsed ? '' : text.next(line);
    this.unparsed = false;
    if (piece === undefined && (this.rest === '' || (text.growing && this.rest.split('\n').length <= LINES_AWAITED))) {
      return undefined;
    }
    let input = this.rest + (piece ?? '');
    // The one way to write a missing value in a lone column, which the parser would not tell from an empty line.
    if (this.headers.length === 1) input = input.replace(/^""$/gm, 'NaN');
    const { data, meta, errors } = parse(input, this.delimiter);
    const stray = errors.find(({ code }) => code === 'InvalidQuotes');
    const rows = stray ? data.slice(0, stray.row) : data;
    const lineOf = (row: number): number => line + linesIn(rows.slice(0, row));
    this.rest = input.slice(meta.cursor);
    if (stray || piece === undefined || this.rest.length > LIMITS.rowBytes) {
      // Whoever goes on past the fault, as a watch does, goes on from the next line.
      const faulty = lineOf(rows.length);
      this.line = faulty + 1;
      this.rest = input
        .split('\n')
        .slice(this.line - line)
        .join('\n');
      this.unparsed = true;
      const message =
        'a quoted cell does not end where it should. Close its quotes, and write a quote inside it as "".';
      return { rows, lineOf, fault: faultAt(text.file, faulty, 'bad-quotes', message) };
    }
    if (!input.includes('"')) this.line += rows.length;
    else for (let at = input.indexOf('\n'); at >= 0 && at < meta.cursor; at = input.indexOf('\n', at + 1)) this.line++;
    return { rows, lineOf };
  }
}
