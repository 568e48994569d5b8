import type { Grid } from './server';

/** Strings, quoted names, comments, and regular expressions where one can stand. */
const OPAQUE =
  /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|--.*|\/\*[^]*?\*\/|(?<=(?:~|,|\(|\.|\b(?:from|by|select))\s*)\/(?:[^/\\]|\\.)+\//gi;
const AFTER_WHERE = /\b(?:group\s+by|fill|order\s+by|limit|offset|slimit|soffset|tz)\b|$/i;
const AFTER_GROUP = /\b(?:fill|order\s+by|limit|offset|slimit|soffset|tz)\b|$/i;
const AGGREGATE = /\b(?:count|integral|mean|median|mode|spread|stddev|sum|first|last|max|min|percentile)\s*\(/i;

/** Without its comments and any closing semicolon. */
function tidy(query: string): string {
  return query
    .replace(OPAQUE, (text) => (/^(?:--|\/\*)/.test(text) ? ' ' : text))
    .replace(/[\s;]+$/, '')
    .trim();
}

/** The query with all that is quoted blanked out, at the same length. */
function bare(query: string): string {
  return query.replace(OPAQUE, (text) => '_'.repeat(text.length));
}

/** The bare query with all that is in parentheses blanked out too. */
function outline(query: string): string {
  let depth = 0;
  return bare(query).replace(/[^]/g, (char) => {
    if (char === ')') depth--;
    const shown = depth > 0 ? '_' : char;
    if (char === '(') depth++;
    return shown;
  });
}

/**
 * Why a query may not be sent, if so. InfluxDB 1 runs DROP and SELECT INTO even on a GET, with the user's credentials.
 * The checks look inside quotes as well, so they do not rest on reading them as the server does.
 */
export function faultIn(query: string): string | undefined {
  const text = tidy(query);
  if (!/^select\b/i.test(text) || text.includes(';') || /(?<![a-z_])into(?![a-z_\d])/i.test(text)) {
    return 'Write a single SELECT, with no ";" or INTO anywhere in it: Driftlab only reads.';
  }
  if (/\b(?:limit|offset)\b/i.test(outline(text))) return 'Remove LIMIT and OFFSET: "from" and "to" choose the rows.';
  return undefined;
}

/** Confines a query to a grid's span and, where it aggregates, groups it by the grid's steps. */
export function overGrid(query: string, { first, everyMs, points }: Grid): string {
  const span = `time >= ${first}ms AND time < ${first + points * everyMs}ms`;
  const interval = `${everyMs}ms, ${first % everyMs}ms`;
  let text = tidy(query)
    .replaceAll('$timeFilter', span)
    .replace(/(\btime\s*\(\s*)\$(?:__)?interval(?=\s*\))/gi, `$1${interval}`)
    .replace(/\$(?:__)?interval/g, `${everyMs}ms`);
  const insert = (at: number, words: string): string => (text = `${text.slice(0, at)} ${words} ${text.slice(at)}`);

  let shape = outline(text);
  const from = shape.search(/\bfrom\b/i);
  const endOf = (clause: RegExp): number => from + shape.slice(from).search(clause);
  if (from < 0) return text;
  const group = /\bgroup\s+by\b/i.exec(shape);
  const byTime = group && /\btime\s*\(/i.test(shape.slice(group.index));
  if (byTime || AGGREGATE.test(bare(text).slice(0, from))) {
    const grouping = byTime ? '' : `${group ? ',' : 'GROUP BY'} time(${interval})`;
    // Left to itself, count() reports 0 for an outage.
    insert(endOf(AFTER_GROUP), grouping + (/\bfill\b/i.test(shape) ? '' : ' fill(none)'));
    shape = outline(text);
  }
  const where = /\bwhere\b/i.exec(shape);
  insert(endOf(AFTER_WHERE), where ? `) AND ${span}` : `WHERE ${span}`);
  return where ? insert(where.index + where[0].length, '(') : text;
}
