import * as z from 'zod';
import type { ParamsOf } from '../../core/component';
import { error } from '../../core/problem';
import { credentialsFor } from '../credentials';
import { defineData } from '../source';
import { faultIn, overGrid } from './influxql';
import { readingWith } from './reading';
import {
  BadQuery,
  checkServer,
  getJson,
  serverParams,
  unexpectedReply,
  type Dialect,
  type Grid,
  type Series,
} from './server';

const params = {
  ...serverParams,
  database: z.string().optional().describe('The database, or the bucket mapped to it, unless the queries name it.'),
};

interface Table {
  name: string;
  tags?: Record<string, string>;
  /** The time first. */
  columns: string[];
  values?: unknown[][];
}

interface QueryReply {
  results?: { error?: string; series?: Table[]; messages?: { text: string }[] }[];
}

/** Each numeric field of a table, with raw points averaged into the grid's steps. */
function seriesOf({ name, tags, columns, values: rows = [] }: Table, { first, everyMs, points }: Grid): Series[] {
  return columns.slice(1).flatMap((field, i) => {
    const sums = new Float64Array(points);
    const counts = new Float64Array(points);
    for (const row of rows) {
      const value = row[i + 1];
      const point = Math.floor((Number(row[0]) - first) / everyMs);
      if (typeof value !== 'number' && typeof value !== 'boolean') continue;
      sums[point] += Number(value);
      counts[point]++;
    }
    if (counts.every((count) => count === 0)) return [];
    return { labels: { ...tags, _measurement: name, _field: field }, values: sums.map((sum, at) => sum / counts[at]) };
  });
}

const dialect: Dialect<ParamsOf<typeof params>> = {
  spansStep: true,
  async query(text, grid, connection) {
    const { url, database } = connection.params;
    const fault = faultIn(text);
    if (fault) throw new BadQuery(fault);
    const credentials = credentialsFor(new URL(url), connection.access);
    // InfluxDB 1 takes a JWT as a bearer token; from 1.8 on, API tokens go under a scheme of their own.
    const scheme = credentials && 'token' in credentials && /^eyJ.*\..*\./.test(credentials.token) ? 'Bearer' : 'Token';
    // Unless it is chunked, a reply is cut at the server's max-row-limit, at times with no sign of it.
    const query = { q: overGrid(text, grid), epoch: 'ms', chunked: 'true', ...(database ? { db: database } : {}) };
    const tables = new Map<string, Table[]>();
    const warnings: string[] = [];
    for (const chunk of await getJson<QueryReply>(connection, '/query', query, scheme)) {
      if (!Array.isArray(chunk?.results)) throw unexpectedReply(connection.params);
      const { error: message, series = [], messages = [] } = chunk.results[0] ?? {};
      if (message) throw new BadQuery(`${message}.${message === 'database name required' ? ' Set "database".' : ''}`);
      warnings.push(...messages.map((note) => note.text));
      for (const table of series) {
        const key = JSON.stringify([table.name, table.tags]);
        tables.set(key, [...(tables.get(key) ?? []), table]);
      }
    }
    const whole = [...tables.values()].map((parts) => ({
      ...parts[0],
      values: parts.flatMap(({ values = [] }) => values),
    }));
    return { series: whole.flatMap((table) => seriesOf(table, grid)), warnings };
  },
};

export const influxdb = defineData({
  type: 'influxdb',
  summary: 'InfluxQL queries to an InfluxDB server. The span of time, and the grouping by it, are added for you.',
  params,
  example: { url: 'http://localhost:8086', database: 'shop', queries: { latency: 'SELECT mean(latency) FROM search' } },
  check: (params) => [
    ...checkServer(params),
    ...Object.entries(params.queries).flatMap(([metric, query]) => {
      const fault = faultIn(query);
      return fault ? [error('bad-query', ['queries', metric], fault)] : [];
    }),
  ],
  ...readingWith<typeof params>(dialect),
});
