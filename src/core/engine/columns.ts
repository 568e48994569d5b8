/** One slot of the row that a step fills. */
export interface Column {
  /** Unique within its role. */
  name: string;
  /**
   * - `metric`: what a user can measure, and all that detectors and guardrails see.
   * - `truth`: `expected`, the expected reward of what was served, and `best`, that of the best arm.
   * - `fallback`: 1 while a fallback serves.
   * - `arm`: an arm's share of traffic.
   * - `evidence`: a detector's statistic, the largest over its series; NaN while it is paused.
   * - `guardrail`: the value that a guardrail limits.
   */
  role: 'metric' | 'truth' | 'fallback' | 'arm' | 'evidence' | 'guardrail';
  /** For one of a metric's several series, such as `cvr.T2`: the metric and the series. */
  metric?: string;
  series?: string;
  /** For a rate: the name of the column that holds its exposure. */
  exposure?: string;
  /** A detector's threshold, or a guardrail's limits. */
  limits?: number[];
}
