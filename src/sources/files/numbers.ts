import { cellText, type Cell } from './cells';

export type DecimalMark = 'point' | 'comma';

const MISSING =
  /^(?:|[-–—.?]+|n\/?a|n\.a\.|<na>|[+-]?nan|nat|null|nil|none|undefined|missing|no data|\\n|[+-]?(?:inf|infinity|∞)|#(?:n\/a|[a-z/0]+[!?]))$/i;
const WRITTEN =
  /^(\()?([+-]?)(\p{Sc}?) ?([+-]?)([.,]?\d(?:[\d.,' ]*\d)?\.?)(e[+-]?\d+)?(-?) ?(%|\p{Sc}|[\p{L}°/]{1,8})?(\))?$/iu;
const DIGITS = {
  point: /^(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.\d*)?$/,
  comma: /^(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d*)?$/,
};
const TRUTH = new Map(Object.entries({ true: 1, false: 0, yes: 1, no: 0 }));
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

export function isMissing(cell: Cell): boolean {
  return MISSING.test(cellText(cell));
}

/** A number as people write it, under each decimal mark: NaN under one that it cannot have. */
export interface Written extends Record<DecimalMark, number> {
  /** A currency, a unit or a percent sign. It does not scale the value. */
  unit: string;
}

export function readWritten(cell: Cell): Written | undefined {
  if (typeof cell === 'number') return { point: cell, comma: cell, unit: '' };
  if (cell === undefined || cell.length > 400) return undefined;
  const text = cell.normalize('NFKC').trim().replace(/[−–]/g, '-').replaceAll('’', "'");
  const truth = TRUTH.get(text.toLowerCase());
  if (truth !== undefined) return readWritten(truth);
  const parts = WRITTEN.exec(text);
  if (!parts || !parts[1] !== !parts[9]) return undefined;
  const [, bracket, sign, currency, innerSign, digits, exponent = 'e0', trailingSign, suffix = ''] = parts;
  const negative = bracket || `${sign}${innerSign}${trailingSign}`.includes('-');
  const under = (mark: DecimalMark): number => {
    if (!DIGITS[mark].test(digits)) return NaN;
    const bare = digits.replace(mark === 'point' ? /[,' ]/g : /[.' ]/g, '').replace(',', '.');
    return Number(`${negative ? '-' : ''}${bare}${exponent}`);
  };
  const written = { point: under('point'), comma: under('comma'), unit: currency + suffix };
  return Number.isNaN(written.point) && Number.isNaN(written.comma) ? undefined : written;
}

/** The value of a plain decimal, or NaN for all else. Up to 15 digits, one division is exact (Clinger 1990). */
export function readPlain(text: string, markCode: number): number {
  const { length } = text;
  if (length === 0) return NaN;
  const start = text.charCodeAt(0) === 45 ? 1 : 0;
  let whole = 0;
  let markAt = -1;
  for (let at = start; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 48 && code <= 57) whole = whole * 10 + (code - 48);
    else if (code === markCode && markAt < 0) markAt = at;
    else return (code | 32) === 101 && markCode === 46 ? Number(text) : NaN;
  }
  const digits = length - start - (markAt < 0 ? 0 : 1);
  if (digits === 0) return NaN;
  if (digits > 15) return Number(markCode === 46 ? text : text.replace(',', '.'));
  const value = markAt < 0 ? whole : whole / POWERS_OF_TEN[length - markAt - 1];
  return start === 1 ? -value : value;
}
