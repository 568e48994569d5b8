/** A numeric column of real data. */
export interface DataColumn {
  /** Unique: the metric's name, followed by `.series` where it has several. */
  name: string;
  /** The name by which a scenario refers to all of its series at once. */
  metric: string;
  /** Which of the metric's series this is, such as an arm's name. */
  series?: string;
}

/** Real data, oldest row first, read a piece at a time. A row is its time, then a value for each column. */
export interface Table {
  readonly rows: number;
  readonly columns: readonly DataColumn[];
  /**
   * Fills `into` with whole rows from `firstRow` on, as far as they last, and returns how many.
   * A time is in epoch milliseconds. A missing value, and the time in data without one, is NaN.
   */
  read(firstRow: number, into: Float64Array): number;
}

/** What reading the data turned up, for the user to see. */
export interface DataReport {
  rows: number;
  /** First and last time, in ISO 8601. */
  from?: string;
  to?: string;
  /** Places where the time between rows is well over the usual. */
  gaps: number;
  repeatedTimes: number;
  /** Empty or NaN cells, by column. */
  missing: Record<string, number>;
  /** Anything else worth a line: an empty column, a query with no result, rows put in order. */
  notes: string[];
}
