/** Past these, data is refused. docs/real-data.md lists them. */
export const LIMITS = {
  fileBytes: 20 * 2 ** 30,
  rowBytes: 2 ** 20,
  /** Columns of a file, and metrics times series of any source. */
  columns: 2000,
  /** Time buckets, or a server's points, times columns. */
  cells: 200_000_000,
  replyBytes: 64 * 2 ** 20,
} as const;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
