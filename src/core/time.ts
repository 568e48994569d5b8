/** ISO 8601 in UTC, without a fraction of a second where there is none. */
export function isoTime(ms: number): string {
  return new Date(ms).toISOString().replace('.000Z', 'Z');
}
