import { counted, LIMITS } from '../limits';
import { nameKey, type Batch, type Cell, type CellReader } from './cells';
import { faultAt, type TextFile } from './text-file';

const MAX_DEPTH = 8;
/** Blank lines, comments, and the brackets of an array that has an object on each line. */
const NO_RECORD = /^\s*(?:[[\]]|#.*|\/\/.*|```\w*)?\s*$/;
/** Python's `json` writes these. Strings are matched too, so that nothing inside one is. */
const NOT_FINITE = /"(?:[^"\\]|\\.)*"|(-?\b(?:NaN|Infinity)\b)/g;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** One object a line. Nested keys are joined by dots, and lists are left out. */
export class JsonLinesReader implements CellReader {
  readonly headers: string[];
  private readonly columns = new Map<string, number>();
  private line = 1;
  /** Lines after a faulty one. */
  private rest: string[] = [];

  constructor(
    private readonly text: TextFile,
    known: readonly string[] = [],
  ) {
    this.headers = [...known];
  }

  next(): Batch | undefined {
    const first = this.line;
    const lines = this.rest.length > 0 ? this.rest : this.text.next(first)?.split('\n').slice(0, -1);
    if (!lines) return undefined;
    const batch: Batch = { rows: [], lineOf: (row) => first + row };
    for (let i = 0; i < lines.length && !batch.fault; i++, this.line++) {
      const record = this.parse(lines[i]);
      if (record) batch.rows.push(this.flatten(record, '', 1, []));
      else {
        const cure = /^\s*(?:\[|\{\s*$)/.test(lines[i])
          ? `Convert the file with jq -c '.[]'.`
          : 'Mend or remove the line.';
        batch.fault = faultAt(
          this.text.file,
          this.line,
          'bad-json',
          `JSON Lines needs one whole JSON object on each line. ${cure}`,
        );
      }
    }
    this.rest = lines.slice(this.line - first);
    return batch;
  }

  private parse(line: string, mended = false): Record<string, unknown> | undefined {
    try {
      const value: unknown = JSON.parse(line);
      if (isRecord(value)) return value;
    } catch {
      if (NO_RECORD.test(line)) return {};
      const plain = line
        .replace(NOT_FINITE, (match, bare) => (bare ? 'null' : match))
        .trim()
        .replace(/,$/, '');
      if (!mended) return this.parse(plain, true);
    }
    return undefined;
  }

  private flatten(record: Record<string, unknown>, prefix: string, depth: number, row: Cell[]): Cell[] {
    for (const key in record) {
      const value = record[key];
      if (typeof value === 'string' || typeof value === 'number') row[this.columnOf(prefix + key)] = value;
      else if (typeof value === 'boolean') row[this.columnOf(prefix + key)] = Number(value);
      else if (value === null) this.columnOf(prefix + key);
      else if (isRecord(value) && depth < MAX_DEPTH) this.flatten(value, `${prefix}${key}.`, depth + 1, row);
    }
    return row;
  }

  private columnOf(key: string): number {
    let column = this.columns.get(key);
    if (column !== undefined) return column;
    if (this.columns.size >= LIMITS.columns) {
      throw faultAt(
        this.text.file,
        this.line,
        'too-many-columns',
        `there are over ${counted(LIMITS.columns, 'key')}. Export fewer.`,
      );
    }
    column = this.headers.findIndex((header) => nameKey(header) === nameKey(key));
    if (column < 0) column = this.headers.push(key.trim()) - 1;
    this.columns.set(key, column);
    return column;
  }
}
