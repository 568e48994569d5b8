import type * as z from 'zod';
import type { Component, ParamsOf } from '../core/component';
import type { DataColumn, DataReport } from '../core/table';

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
  peek(params: ParamsOf<Shape>, access: Access): Promise<DataShape>;
  /** Reads everything into the spool file `file`, in flat memory. */
  load(params: ParamsOf<Shape>, access: Access, file: string, signal?: AbortSignal): Promise<Spool>;
}

export function defineData<Shape extends z.ZodRawShape>(definition: DataDefinition<Shape>): DataDefinition<Shape> {
  return definition;
}
