import { defineData } from '../source';
import { readingWith } from './reading';
import { checkServer, emptyValues, getJson, serverParams, unexpectedReply, type Dialect } from './server';

interface RangeReply {
  data?: { result?: { metric: Record<string, string>; values?: [seconds: number, value: string][] }[] };
  warnings?: string[];
}

const dialect: Dialect = {
  spansStep: false,
  async query(query, grid, connection) {
    const { first, everyMs, points } = grid;
    const range = { start: `${first / 1000}`, end: `${(first + (points - 1) * everyMs) / 1000}`, step: `${everyMs}ms` };
    const [reply] = await getJson<RangeReply>(connection, '/api/v1/query_range', { query, ...range }, 'Bearer');
    if (!Array.isArray(reply?.data?.result)) throw unexpectedReply(connection.params);
    const series = reply.data.result.map(({ metric, values: samples = [] }) => {
      const values = emptyValues(grid);
      // "NaN", "+Inf" and "-Inf" all become NaN.
      for (const [seconds, value] of samples) values[Math.round((seconds * 1000 - first) / everyMs)] = Number(value);
      return { labels: metric ?? {}, values };
    });
    return { series, warnings: reply.warnings ?? [] };
  },
};

export const prometheus = defineData({
  type: 'prometheus',
  summary: 'Range queries, in PromQL, to a Prometheus server.',
  params: serverParams,
  example: { url: 'http://localhost:9090', queries: { latency: 'avg(search_latency_seconds)' } },
  check: checkServer,
  ...readingWith<typeof serverParams>(dialect),
});
