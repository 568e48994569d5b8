/** A simulation's step 0, where it needs a date: weekly cycles count from a Monday. */
export const FIRST_MONDAY_MS = Date.UTC(1970, 0, 5);

/** ISO 8601 in UTC, without a fraction of a second where there is none. */
export function isoTime(ms: number): string {
  return new Date(ms).toISOString().replace('.000Z', 'Z');
}
