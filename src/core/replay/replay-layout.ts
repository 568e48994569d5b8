import type { Knob } from '../drift/drift';
import type { Column } from '../engine/columns';
import { columnsNamed, type Layout } from '../engine/layout';
import type { DataColumn } from '../table';
import type { ReplayParams } from './replay-params';

/** One series of a rate, by its columns in the row. Its exposure follows it there. */
export interface RateSeries {
  rate: string;
  column: number;
  count: number;
  of: number;
}

/** A rate that has several series, over them all. `parts` index the layout's `rates`. */
export interface RateTotal {
  column: number;
  parts: number[];
}

export interface ReplayLayout extends Layout {
  rates: RateSeries[];
  totals: RateTotal[];
}

export function replayLayout(columns: readonly DataColumn[], { rates }: Pick<ReplayParams, 'rates'>): ReplayLayout {
  const own = columns.map(({ name, metric, series }): Column => ({
    name,
    role: 'metric',
    ...(series !== undefined && { metric, series }),
  }));
  const metrics = [...own];
  const rateSeries: RateSeries[] = [];
  const totals: RateTotal[] = [];
  const addRate = (rate: string, series?: string): void => {
    const columnOf = (metric: string): Column =>
      series === undefined
        ? { name: metric, role: 'metric' }
        : { name: `${metric}.${series}`, role: 'metric', metric, series };
    const exposure = columnOf(`${rate} exposure`);
    metrics.push({ ...columnOf(rate), exposure: exposure.name }, exposure);
  };
  const injectable = own.map((_, column) => column);
  for (const [rate, params] of Object.entries(rates)) {
    const chances = columnsNamed(own, params.of);
    const counts = columnsNamed(own, params.count);
    for (const count of counts) {
      const series = own[count].name === params.count ? undefined : own[count].series;
      const of = series === undefined ? chances[0] : chances.find((column) => own[column].series === series);
      if (of === undefined || (series === undefined && chances.length > 1)) continue;
      rateSeries.push({ rate, column: metrics.length, count, of });
      injectable.push(metrics.length);
      addRate(rate, series);
    }
    const parts = rateSeries.flatMap((one, index) => (one.rate === rate ? [index] : []));
    if (parts.length > 1) {
      totals.push({ column: metrics.length, parts });
      addRate(rate);
    }
  }
  const knobs = injectable.flatMap((column) =>
    (['scale', 'shift'] as const).map((operation): Knob => {
      const { name, metric = name } = metrics[column];
      return {
        name,
        path: [operation, column],
        value: Number(operation === 'scale'),
        only: { operation, alias: metric },
      };
    }),
  );
  return { metrics, knobs, arms: [], rates: rateSeries, totals };
}
