import type { Problem } from '../core/problem';

/** A place in a scenario's text. `line` and `column` count from 1, `offset` from 0, in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
  offset: number;
}

export interface Range {
  start: Position;
  end: Position;
}

/** A problem at its place in the text. Its `path` is where it is written, which may be inside a variant or sweep. */
export interface Diagnostic extends Problem {
  range: Range;
}

/** `file:line:column: severity: message`, at the place in another file where the fault lies there. */
export function formatDiagnostic(file: string, { range, origin, severity, message }: Diagnostic): string {
  const place = origin ?? { file, ...range.start };
  return `${place.file}:${place.line}:${place.column}: ${severity}: ${message}`;
}
