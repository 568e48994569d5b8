import { DAY_MS, parseDuration } from '../core/duration';

export type DateOrder = 'day-first' | 'month-first';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const CLOCK = /(?:^|[\sT_,]+)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(?:([ap])\.?m\.?)?\s*(.*)$/i;
const ZONE = /^(?:Z|UTC|GMT)?(?:([+-])(\d{1,2}):?(\d\d)?)?(?: UTC| \(.*\))?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$|^(\d{4})[-/](\d\d)$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)$/;
const DAY_AND_NAME = /^(?:(\d{1,2})(?:st|nd|rd|th|\.)?[-\s/])?([a-z]{3,9})\.?,?[-\s/](\d{4}|\d\d)$/i;
const NAME_AND_DAY = /^([a-z]{3,9})\.?\s(\d{1,2})(?:st|nd|rd|th)?,?\s(\d{4})$/i;
const COMPACT = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/;
const RELATIVE = /^now\s*(?:([+-])\s*(.+))?$/;

/** Epoch milliseconds of a time in a scenario, such as `2024-03-01 12:00` or `now-14d`. With no zone it is UTC. */
export function parseMoment(text: string, now = Date.now()): number | undefined {
  const relative = RELATIVE.exec(text.trim());
  const offset = relative?.[1] ? (parseDuration(relative[2]) ?? NaN) * (relative[1] === '-' ? -1 : 1) : 0;
  const time = relative ? now + offset : parseDate(text);
  return Number.isNaN(new Date(time).getTime()) ? undefined : time;
}

/**
 * Epoch milliseconds of a written date, or NaN. `Date.parse` will not do: it takes the machine's zone, guesses at
 * 01/02/2024, and finds a date in "arm 1". With no `order`, only a date that reads one way is taken.
 */
export function parseDate(text: string, order?: DateOrder): number {
  const quick = parseIso(text);
  if (!Number.isNaN(quick) || text.length > 80) return quick;
  const plain = text.normalize('NFKC').trim().replace(WEEKDAY, '').replace(COMPACT, '$1-$2-$3T$4:$5:$6');
  const clock = CLOCK.exec(plain);
  return clock ? parseDay(plain.slice(0, clock.index), order) + clockMs(clock) : parseDay(plain, order);
}

/** Epoch milliseconds of a count of seconds, milliseconds, microseconds or nanoseconds: their sizes tell them apart. */
export function fromEpoch(count: number): number {
  if (!(count >= 1e8 && count < 1e20)) return NaN;
  return Math.round(count < 1e11 ? count * 1000 : count < 1e14 ? count : count < 1e17 ? count / 1e3 : count / 1e6);
}

function clockMs([, hours, minutes, seconds = '0', fraction = '', half, rest]: RegExpExecArray): number {
  const zone = ZONE.exec(rest);
  if (!zone || +hours > (half ? 12 : 24) || +minutes > 59 || +seconds > 60) return NaN;
  const hour = half ? (+hours % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : +hours;
  const offset = zone[1] ? (zone[1] === '-' ? -1 : 1) * (+zone[2] * 60 + +(zone[3] ?? 0)) : 0;
  return ((hour * 60 + +minutes - offset) * 60 + +seconds) * 1000 + +fraction.padEnd(3, '0').slice(0, 3);
}

function parseDay(text: string, order?: DateOrder): number {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return parts[1] ? midnight(+parts[1], +parts[2], +parts[3]) : midnight(+parts[4], +parts[5], 1);
  if ((parts = YEAR_LAST.exec(text))) {
    const dayFirst = midnight(fullYear(parts[3]), +parts[2], +parts[1]);
    const monthFirst = midnight(fullYear(parts[3]), +parts[1], +parts[2]);
    if (order) return order === 'day-first' ? dayFirst : monthFirst;
    if (Number.isNaN(dayFirst)) return monthFirst;
    return Number.isNaN(monthFirst) || monthFirst === dayFirst ? dayFirst : NaN;
  }
  if ((parts = NAME_AND_DAY.exec(text))) return midnight(+parts[3], monthNumber(parts[1]), +parts[2]);
  if ((parts = DAY_AND_NAME.exec(text))) return midnight(fullYear(parts[3]), monthNumber(parts[2]), +(parts[1] ?? 1));
  return NaN;
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

/** Two digits are read as POSIX reads them. */
function fullYear(digits: string): number {
  return digits.length === 4 ? +digits : +digits + (+digits < 69 ? 2000 : 1900);
}

/** Rows come many to a day, and `Date.UTC` costs more than all the rest of a row. */
const lastDay = { key: -1, ms: NaN };

export function midnight(year: number, month: number, day: number): number {
  const key = year * 10_000 + month * 100 + day;
  if (key !== lastDay.key) {
    const ms = Date.UTC(year, month - 1, day);
    const exists = year >= 100 && month >= 1 && month <= 12 && day >= 1 && ms + DAY_MS <= Date.UTC(year, month);
    lastDay.key = key;
    lastDay.ms = exists ? ms : NaN;
  }
  return lastDay.ms;
}

const NOT_DIGITS = -100_000;

function twoDigits(text: string, at: number): number {
  const tens = text.charCodeAt(at) - 48;
  const units = text.charCodeAt(at + 1) - 48;
  return tens >= 0 && tens <= 9 && units >= 0 && units <= 9 ? tens * 10 + units : NOT_DIGITS;
}

/** The spelling of nearly every large file, `2024-03-01T12:00:00[.123][Z|+01:00]`, read without allocating. */
function parseIso(text: string): number {
  const { length } = text;
  if (length < 19 || text[4] !== '-' || text[7] !== '-' || text[13] !== ':' || text[16] !== ':') return NaN;
  const hour = twoDigits(text, 11);
  const minute = twoDigits(text, 14);
  const second = twoDigits(text, 17);
  if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) return NaN;
  let ms = ((hour * 60 + minute) * 60 + second) * 1000;
  let at = 19;
  if (at < length && text[at] === '.') {
    for (let worth = 100; ++at < length; worth = (worth / 10) | 0) {
      const digit = text.charCodeAt(at) - 48;
      if (digit < 0 || digit > 9) break;
      ms += digit * worth;
    }
  }
  if (at + 6 === length && text[at + 3] === ':' && (text[at] === '+' || text[at] === '-')) {
    const offset = twoDigits(text, at + 1) * 60 + twoDigits(text, at + 4);
    if (offset < 0) return NaN;
    ms += (text[at] === '+' ? -offset : offset) * 60_000;
  } else if (at < length && !(at + 1 === length && text[at] === 'Z')) return NaN;
  return midnight(twoDigits(text, 0) * 100 + twoDigits(text, 2), twoDigits(text, 5), twoDigits(text, 8)) + ms;
}
