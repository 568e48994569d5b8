import Papa from 'papaparse';

/** NaN, null and undefined all mean no value. */
export type Cell = string | number | null | undefined;

/** A table that comes a block of rows at a time. */
export interface Sheet {
  columns: string[];
  blocks: Iterable<Cell[][]> | AsyncIterable<Cell[][]>;
}

export type SheetFormat = 'csv' | 'json';

/** What a spreadsheet would take for a formula. Papa's own pattern misses text of several lines. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

/** A user's metric may be called `events`, and neither column may take the other's place. */
function distinct(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let free = name;
    for (let copy = 2; taken.has(free); copy++) free = `${name}_${copy}`;
    taken.add(free);
    return free;
  });
}

function csvLines(rows: readonly Cell[][]): string {
  const quoted = new Map<string, string>();
  const textOf = (cell: Cell): string | number => {
    if (typeof cell !== 'string') return Number.isFinite(cell) ? cell! : '';
    if (!quoted.has(cell))
      quoted.set(cell, Papa.unparse([[cell]], { escapeFormulae: FORMULA, quotes: /[;\t]/.test(cell) }));
    return quoted.get(cell)!;
  };
  return rows.map((row) => `${row.map(textOf).join(',')}\n`).join('');
}

/** CSV with a header, or a JSON list with an object on each line. Numbers keep every digit. */
export async function* sheetText({ columns, blocks }: Sheet, format: SheetFormat): AsyncGenerator<string> {
  const names = distinct(columns);
  if (format === 'csv') {
    yield csvLines([names]);
    for await (const rows of blocks) yield csvLines(rows);
    return;
  }
  const keys = names.map((name) => `${JSON.stringify(name)}:`);
  let count = 0;
  const lineOf = (row: Cell[]): string =>
    `${count++ > 0 ? ',' : ''}\n{${row.map((cell, at) => keys[at] + JSON.stringify(cell ?? null)).join(',')}}`;
  yield '[';
  for await (const rows of blocks) yield rows.map(lineOf).join('');
  yield '\n]\n';
}

const CELLS_IN_BLOCK = 20_000;

export function rowsInBlock(columns: readonly string[]): number {
  return Math.ceil(CELLS_IN_BLOCK / columns.length);
}
