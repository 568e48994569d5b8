import { parseDuration } from '../../core/duration';
import { error, ProblemError } from '../../core/problem';
import { redact } from '../credentials';
import { RequestFailed } from '../http';
import { seriesKey } from './series';
import { BadQuery, type Connection, type Dialect, type Grid, type Series, type ServerParams } from './server';

/** Prometheus refuses over 11,000 points a series. Well under that, a reply of hundreds of series stays small. */
const PAGE_POINTS = 2000;
const LONGEST_DEFAULT_SETTLE_MS = 30_000;

export interface Page extends Grid {
  /** `key` tells one series from another, across pages. */
  series: (Series & { metric: string; key: string })[];
  warnings: string[];
}

/** The latest time whose row the server can be expected to have in full. */
export function latestSettled(dialect: Dialect, { every, settle }: ServerParams, now: number): number {
  const everyMs = parseDuration(every)!;
  const settleMs = settle === undefined ? Math.min(everyMs, LONGEST_DEFAULT_SETTLE_MS) : parseDuration(settle)!;
  return now - settleMs - (dialect.spansStep ? everyMs : 0);
}

export function gridUpTo(first: number, last: number, everyMs: number): Grid {
  return { first, everyMs, points: Math.max(0, Math.floor((last - first) / everyMs) + 1) };
}

/** Runs every query over a grid, a stretch of it at a time. */
export async function* pagesOf(dialect: Dialect, connection: Connection, grid: Grid): AsyncGenerator<Page> {
  let size = PAGE_POINTS;
  for (let done = 0; done < grid.points;) {
    const points = Math.min(size, grid.points - done);
    try {
      yield await fetchPage(dialect, connection, { ...grid, first: grid.first + done * grid.everyMs, points });
      done += points;
    } catch (cause) {
      if (!(cause instanceof RequestFailed && cause.problem.code === 'reply-too-large') || points === 1) throw cause;
      size = Math.ceil(points / 4);
    }
  }
}

async function fetchPage(dialect: Dialect, connection: Connection, grid: Grid): Promise<Page> {
  const page: Page = { ...grid, series: [], warnings: [] };
  for (const [metric, text] of Object.entries(connection.params.queries)) {
    const { series, warnings } = await dialect.query(text, grid, connection).catch((cause: unknown) => {
      if (!(cause instanceof BadQuery)) throw cause;
      const message = `The query for "${metric}" failed: ${redact(cause.message, connection.access)}`;
      throw new ProblemError(error('bad-query', ['queries', metric], message));
    });
    for (const one of series) page.series.push({ ...one, metric, key: seriesKey(metric, one.labels) });
    page.warnings.push(...warnings.map((warning) => `"${metric}": ${redact(String(warning), connection.access)}`));
  }
  return page;
}
