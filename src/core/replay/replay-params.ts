import * as z from 'zod';
import { metricName, moment, type ParamsOf } from '../component';

/** What every kind of data takes, and the replay handles. */
export const replayParams = {
  changes: z.array(moment()).optional().describe('Times or rows of known changes, to score the detectors against.'),
  exclude: z
    .array(
      z.strictObject({ from: moment().describe('Start of the span.'), to: moment().describe('Its end, included.') }),
    )
    .default([])
    .describe('Spans to leave out of baselines, calibration and detection, such as old incidents and sales.'),
  rates: z
    .record(
      z.string(),
      z.strictObject({
        count: metricName().describe('Metric that counts successes, such as purchases.'),
        of: metricName().describe('Metric that counts chances, such as impressions.'),
        lag: z
          .number()
          .nonnegative()
          .meta({ role: 'span' })
          .optional()
          .describe('Mean delay from a chance to its success. Estimated from the data when omitted.'),
      }),
    )
    .default({})
    .describe(
      'New metrics that test counts against their lagged exposure, so that a quiet hour weighs little. ' +
        'With several series, the name alone is their total, and `by: arm` watches each.',
    ),
};

export type ReplayParams = ParamsOf<typeof replayParams>;
