import type * as z from 'zod';
import type { Component, ParamsOf } from '../core/component';
import type { DataColumn, DataReport, Table } from '../core/table';

/** What the shell lets a scenario reach. Plain data, so that it can cross to a worker. */
export interface Access {
  /** The folder that relative paths start from. */
  folder: string;
  /** Absent when all is trusted. Otherwise only files under these folders may be read, and no request is made. */
  confinedTo?: readonly string[];
  /** Credentials by origin, such as `https://prometheus.example.com`. Never logged, saved, or sent elsewhere. */
  credentials?: Record<string, Credentials>;
}

export type Credentials = { token: string } | { user: string; password: string };

/** What can be told of data quickly and without a request, to check a scenario while it is typed. */
export interface DataShape {
  columns: DataColumn[];
  /** Every column of a file, numeric or not, for completion. */
  headers: string[];
  /** The usual time between rows. */
  stepMs?: number;
  hasTime: boolean;
}

export interface Glimpse extends DataShape {
  /** Each row's time, in order, where the data is small enough to have been read whole. NaN without times. */
  times?: Float64Array;
}

/** Data read whole into a file of raw rows, which any thread can open as a `Table`. Plain data. */
export interface Spool extends DataShape {
  file: string;
  rows: number;
  /** A hash of the rows, equal for equal data. */
  digest: string;
  report: DataReport;
  /** From a server: what identifies each column's series, to find it again in later replies. */
  seriesKeys?: string[];
}

/** Mistakes are thrown as `ProblemError`, with paths relative to the scenario's `data`. */
export interface DataDefinition<Shape extends z.ZodRawShape = z.ZodRawShape> extends Component<Shape> {
  peek(params: ParamsOf<Shape>, access: Access): Promise<Glimpse>;
  /** Reads everything into the spool file `file`, in flat memory. */
  load(params: ParamsOf<Shape>, access: Access, file: string, signal?: AbortSignal): Promise<Spool>;
  /** As `load`, for a watch: up to now, and without a last row that is not yet whole. */
  history(params: ParamsOf<Shape>, access: Access, file: string, signal?: AbortSignal): Promise<Spool>;
  follow(params: ParamsOf<Shape>, access: Access, seen: Seen, signal?: AbortSignal): Feed;
}

/** The rows that a watch has had so far. It grows as they are handed over. */
export interface Seen extends Table {
  readonly seriesKeys?: readonly string[];
  /** The feed's own bookmark, saved with the rows. */
  mark: number;
}

/** New rows of live data. */
export interface Feed {
  /** How long to wait between polls. */
  readonly pollMs: number;
  /** Hands over the rows after those seen, oldest first. Throws a `ProblemError` in an outage, and can be tried again. */
  poll(take: (row: Float64Array) => void): Promise<Polled>;
  close(): void;
}

export interface Polled {
  /** Why there is no data, if rows are overdue. */
  silence?: string;
  warnings: string[];
  /** New series turned up: the columns seen, perhaps renamed, then theirs. Only a new feed over these can go on. */
  wider?: { columns: DataColumn[]; seriesKeys?: string[] };
}

export function defineData<Shape extends z.ZodRawShape>(definition: DataDefinition<Shape>): DataDefinition<Shape> {
  return definition;
}
