import type { Table } from '../table';
import { estimateLag } from './estimate-lag';
import { refineLag } from './lag-histogram';
import type { Survey } from './replay';
import type { ReplayLayout } from './replay-layout';
import type { ReplayParams } from './replay-params';

const ROWS_SURVEYED = 50_000;
/** The mean lag shows in every cycle of traffic, and its search is slow. Its shape shows only in surges. */
const ROWS_FOR_MEAN = 20_000;
const VALUES_SURVEYED = 2_000_000;
/** The time comes before the first column. */
const TIME = -1;

/** Looks at the start of the data for its lags, and for which columns are counts. */
export function surveyData(table: Table, layout: ReplayLayout, { rates, exclude }: ReplayParams): Survey {
  const width = table.columns.length + 1;
  const head = new Float64Array(Math.min(table.rows, ROWS_SURVEYED, Math.floor(VALUES_SURVEYED / width)) * width);
  const rows = table.read(0, head);
  const valuesOf = (column: number): Float64Array => {
    const values = new Float64Array(rows);
    for (let row = 0; row < rows; row++) values[row] = head[row * width + 1 + column];
    return values;
  };
  const countsOf = (column: number): Float64Array =>
    exclude.reduce((counts, { from, to }) => counts.fill(NaN, from, to + 1), valuesOf(column));
  const lags = Object.entries(rates).map(([name, { lag }]) => {
    const series = layout.rates.filter(({ rate }) => rate === name);
    const counted = series.map(({ count, of }) => ({ counts: countsOf(count), chances: valuesOf(of) }));
    const early = counted.map(({ counts, chances }) => ({
      counts: counts.subarray(0, ROWS_FOR_MEAN),
      chances: chances.subarray(0, ROWS_FOR_MEAN),
    }));
    const timesMs = valuesOf(TIME);
    const law = refineLag(counted, estimateLag(early, timesMs.subarray(0, ROWS_FOR_MEAN), lag), timesMs);
    return [name, { ...law, mean: lag ?? law.mean }] as const;
  });
  const countColumns = [...table.columns.keys()].filter(
    (column) =>
      layout.rates.some(({ count, of }) => column === count || column === of) ||
      valuesOf(column).every((value) => Number.isNaN(value) || (value >= 0 && Number.isInteger(value))),
  );
  const meanCounts = layout.rates.map(({ count }) => {
    const known = countsOf(count).filter((value) => value >= 0);
    return known.reduce((sum, value) => sum + value, 0) / Math.max(1, known.length);
  });
  return { lags: Object.fromEntries(lags), countColumns, meanCounts };
}
