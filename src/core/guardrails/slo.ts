import * as z from 'zod';
import { metricName, steps } from '../component';
import { LIMITS } from '../limits';
import { error } from '../problem';
import { meanGauge, quantileGauge } from './gauges';
import { defineGuardrail } from './guardrail';

const QUANTILES = {
  min: 0,
  p1: 0.01,
  p5: 0.05,
  p10: 0.1,
  p50: 0.5,
  p75: 0.75,
  p90: 0.9,
  p95: 0.95,
  p99: 0.99,
  p999: 0.999,
  max: 1,
};

export const slo = defineGuardrail({
  type: 'slo',
  summary: 'Reports a breach when a statistic of a metric leaves its limits.',
  params: {
    metric: metricName().describe('Metric to watch.'),
    stat: z
      .enum(['mean', ...(Object.keys(QUANTILES) as (keyof typeof QUANTILES)[])])
      .default('mean')
      .describe('Statistic of the window. `p999` is the 99.9th percentile.'),
    min: z.number().optional().describe('Lowest value allowed.'),
    max: z.number().optional().describe('Highest value allowed.'),
    window: steps().max(LIMITS.window).default(100).describe('Steps over which the statistic is taken.'),
    alarm: z.boolean().default(false).describe('Whether a breach triggers `onAlarm`.'),
  },
  example: { metric: 'latencyMs', stat: 'p99', max: 120, window: 200 },
  check({ min, max }) {
    if (min === undefined && max === undefined)
      return [error('no-limit', [], 'An SLO needs a limit. Add "min" or "max".')];
    if ((min ?? -Infinity) <= (max ?? Infinity)) return [];
    return [error('empty-range', ['min'], `"min" (${min}) is above "max" (${max}). Swap them.`)];
  },
  limit: ({ metric, min, max, window }) => ({ metrics: [metric], min, max, window }),
  gauge: ({ stat, window }) => (stat === 'mean' ? meanGauge(window) : quantileGauge(window, QUANTILES[stat])),
});
