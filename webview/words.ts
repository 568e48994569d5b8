import { formatNumber, formatTime } from '../src/results/format';

/** "2014-02-25 07:15", from epoch milliseconds or ISO 8601. */
export function utc(time: number | string): string {
  return formatTime(new Date(time).toISOString().replace('.000Z', 'Z'));
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const NAMES_LISTED = 4;

/** "a, b, c, d and 46 more". */
export function some(names: readonly string[]): string {
  const rest = names.length - NAMES_LISTED;
  return names.slice(0, NAMES_LISTED).join(', ') + (rest > 0 ? ` and ${formatNumber(rest)} more` : '');
}
