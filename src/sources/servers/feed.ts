import { parseDuration } from '../../core/duration';
import type { RowSink } from '../rows';
import type { Feed, Polled, Seen } from '../source';
import { timeAt } from '../spool';
import { isoTime } from '../../core/time';
import { checkSize, historyGrid } from './load';
import { gridUpTo, latestSettled, pagesOf } from './pages';
import { nameSeries } from './series';
import type { Connection, Dialect } from './server';

/** How many steps a row waits for a series that the row before it had. */
const STRAGGLER_STEPS = 3;

/**
 * Asks for everything after the last row with a value, so an outage of any length is made good, and so is data that
 * reaches the server late.
 */
export class ServerFeed implements Feed {
  readonly pollMs: number;
  private readonly everyMs: number;
  private readonly first: number;

  constructor(
    private readonly dialect: Dialect,
    private readonly connection: Connection,
    private readonly seen: Seen,
  ) {
    this.everyMs = parseDuration(connection.params.every)!;
    this.pollMs = Math.min(Math.max(this.everyMs / 4, 100), 15_000);
    this.first = historyGrid(dialect, connection.params).first;
  }

  async poll(take: RowSink): Promise<Polled> {
    const { seen, everyMs } = this;
    const width = seen.columns.length + 1;
    const places = new Map(seen.seriesKeys?.map((key, i) => [key, i + 1]));
    const latest = latestSettled(this.dialect, this.connection.params, Date.now());
    let previous = new Float64Array(width).fill(NaN);
    if (seen.rows > 0) seen.read(seen.rows - 1, previous);
    const grid = gridUpTo(seen.rows > 0 ? previous[0] + everyMs : this.first, latest, everyMs);
    const warnings = new Set<string>();
    const blank = new Float64Array(width).fill(NaN);

    pages: for await (const page of pagesOf(this.dialect, this.connection, grid)) {
      const fresh = page.series.map(({ key }) => key).filter((key) => !places.has(key));
      if (fresh.length > 0) return { warnings: [], wider: this.widen(fresh) };
      for (const warning of page.warnings) warnings.add(warning);
      for (let point = 0; point < page.points; point++) {
        const row = blank.slice();
        for (const { key, values } of page.series)
          if (Number.isFinite(values[point])) row[places.get(key)!] = values[point];
        if (row.every(Number.isNaN)) continue;
        row[0] = page.first + point * everyMs;
        const straggles = row.some((value, i) => Number.isNaN(value) && !Number.isNaN(previous[i]));
        if (straggles && row[0] > latest - STRAGGLER_STEPS * everyMs) break pages;
        for (let time = previous[0] + everyMs; time < row[0]; time += everyMs) take(blank.slice().fill(time, 0, 1));
        take((previous = row));
      }
    }
    const quiet = seen.columns.filter((_, i) => Number.isNaN(previous[i + 1])).map(({ metric }) => metric);
    for (const metric of new Set(quiet)) {
      const all = seen.columns.filter((column) => column.metric === metric).length;
      if (seen.rows > 0 && quiet.filter((name) => name === metric).length === all)
        warnings.add(`No data for "${metric}".`);
    }
    const last = timeAt(seen, seen.rows - 1);
    const since = seen.rows > 0 ? ` after ${isoTime(last)}` : '';
    const overdue = !(last >= latest - (STRAGGLER_STEPS + 1) * everyMs);
    return { warnings: [...warnings], silence: overdue ? `The queries return no values${since}.` : undefined };
  }

  close(): void {}

  private widen(fresh: string[]): Polled['wider'] {
    const columns = [...this.seen.columns];
    const seriesKeys = [...this.seen.seriesKeys!];
    const keys = [...seriesKeys, ...fresh];
    checkSize({ first: 0, everyMs: 1, points: 0 }, keys.length);
    for (const metric of Object.keys(this.connection.params.queries)) {
      for (const { column, key } of nameSeries(metric, keys)) {
        // A query that had no result holds a place, with no key.
        const place = columns.findIndex(
          (old, i) => old.metric === metric && (seriesKeys[i] === key || seriesKeys[i] === ''),
        );
        const at = place < 0 ? columns.length : place;
        if (columns[at]?.series === undefined) columns[at] = column;
        seriesKeys[at] = key;
      }
    }
    return { columns, seriesKeys };
  }
}
