import * as z from 'zod';
import { duration, type ParamsOf } from '../../core/component';
import { parseDuration } from '../../core/duration';
import { error, ProblemError, type Problem } from '../../core/problem';
import { checkUrl, RequestFailed, sendWithRetries } from '../http';
import type { Access } from '../source';
import { parseMoment } from '../time';

export const serverParams = {
  url: z.string().describe('The server’s address. Credentials come from secret storage or the environment.'),
  queries: z
    .record(z.string(), z.string().min(1))
    .describe('Each metric’s query. One with several series gives METRIC.SERIES.'),
  from: z.string().default('now-14d').describe('Start of the history: a time, or one such as now-14d.'),
  to: z.string().default('now').describe('End of the history. A watch goes on past it.'),
  every: duration().default('5m').describe('Time between rows.'),
  settle: duration()
    .optional()
    .describe('How long the server may take to get a row’s data. By default "every", up to 30s.'),
  timeout: duration().default('30s').describe('How long to wait for each reply.'),
  retries: z.number().int().min(0).max(10).default(3).describe('Further attempts at a request that failed in passing.'),
};

export type ServerParams = ParamsOf<typeof serverParams>;

/** Evenly spaced times: `first`, and `points` - 1 more. */
export interface Grid {
  first: number;
  everyMs: number;
  points: number;
}

export interface Series {
  labels: Record<string, string>;
  /** One for each time of the grid; NaN where there is none. */
  values: Float64Array;
}

/** What differs between kinds of server. */
export interface Dialect<Params extends ServerParams = ServerParams> {
  /** Whether a row covers the time up to the next row, rather than standing for an instant. */
  spansStep: boolean;
  query(text: string, grid: Grid, connection: Connection<Params>): Promise<{ series: Series[]; warnings: string[] }>;
}

export interface Connection<Params extends ServerParams = ServerParams> {
  params: Params;
  access: Access;
  signal?: AbortSignal;
}

/** The server turned a query down. The caller knows which. */
export class BadQuery extends Error {}

export function checkServer({ url, queries, from, to, every }: ServerParams): Problem[] {
  const problems = checkUrl(url);
  const now = Date.now();
  const [start, end] = Object.entries({ from, to }).map(([key, text]) => {
    const time = parseMoment(text, now);
    if (time === undefined)
      problems.push(error('bad-time', [key], `"${text}" is not a time. Write it as 2024-03-01 12:00 or now-14d.`));
    return time ?? NaN;
  });
  if (start >= end) problems.push(error('empty-span', ['from'], `"from" (${from}) must come before "to" (${to}).`));
  const everyMs = parseDuration(every)!;
  if (everyMs < 1 || !Number.isInteger(everyMs))
    problems.push(error('bad-duration', ['every'], '"every" must be a whole number of milliseconds, 1 or more.'));
  if (Object.keys(queries).length === 0)
    problems.push(error('no-metrics', ['queries'], 'Add a query, as "name: query".'));
  return problems;
}

/** GETs `path` under the server's address, which may already end in it. A reply sent in chunks has one on each line. */
export async function getJson<Reply>(
  { params, access, signal }: Connection,
  path: string,
  query: Record<string, string>,
  tokenScheme: string,
): Promise<(Reply | null)[]> {
  const url = new URL(params.url);
  const base = url.pathname.replace(/\/+$/, '');
  url.pathname = base.endsWith(path) ? base : base + path;
  for (const [key, value] of Object.entries(query)) url.searchParams.set(key, value);
  const request = { url, tokenScheme, signal, timeoutMs: parseDuration(params.timeout)! };
  const body = await sendWithRetries(request, access, params.retries).catch((cause: unknown) => {
    const isQueryFault = cause instanceof RequestFailed && (cause.status === 400 || cause.status === 422);
    throw isQueryFault ? new BadQuery(cause.message) : cause;
  });
  try {
    return body
      .trim()
      .split(/\n(?=\{)/)
      .map((chunk) => JSON.parse(chunk) as Reply | null);
  } catch {
    throw unexpectedReply(params);
  }
}

export function unexpectedReply({ url }: ServerParams): ProblemError {
  const message = `${new URL(url).origin} did not answer as this type of server does. Check "url" and "type".`;
  return new ProblemError(error('unexpected-reply', ['url'], message));
}

export function emptyValues({ points }: Grid): Float64Array {
  return new Float64Array(points).fill(NaN);
}
