import * as z from 'zod';
import { columnName, duration, filePath, type ParamsOf } from '../../core/component';

const aggregate = z.enum(['mean', 'sum', 'min', 'max', 'last']);
export type Aggregate = z.output<typeof aggregate>;

export const fileParams = {
  path: filePath().describe('The file, relative to this scenario.'),
  time: columnName()
    .optional()
    .describe('The column of times, found by itself when omitted. With no zone, a time is UTC.'),
  timeFormat: z
    .enum(['day-first', 'month-first', 'seconds', 'milliseconds', 'spreadsheet'])
    .optional()
    .describe('How to read times such as 01/02/2024, or plain numbers, where the file leaves it open.'),
  decimal: z
    .enum(['point', 'comma'])
    .optional()
    .describe('The decimal mark, where numbers such as 1,234 leave it open.'),
  columns: z.array(columnName()).min(1).optional().describe('The columns to read. By default, every numeric one.'),
  missing: z
    .array(z.union([z.string(), z.number()]))
    .optional()
    .describe('Cells that stand for no value, such as -999, besides empty ones, NaN, NA, null and the like.'),
  every: duration().optional().describe('Gathers rows into time buckets of this length, and counts them as "rows".'),
  split: columnName().optional().describe('A column, such as the arm, whose values each get a series of every metric.'),
  aggregate: z
    .record(z.string(), aggregate)
    .optional()
    .describe('How a column’s rows combine in a bucket. By default, their sum if "rates" names it, else their mean.'),
};

export type FileParams = ParamsOf<typeof fileParams> & {
  /** Common to every type of data. Here it only tells which columns are counts. */
  rates?: Record<string, { count: string; of: string }>;
};
