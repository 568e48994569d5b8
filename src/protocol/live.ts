import type { AlarmEvent, BreachEvent, ModeEvent } from '../core/events';
import type { DataReport } from '../core/table';
import type { Trace } from '../results/series';

/** How far back the dashboard looks from the newest row, in milliseconds. */
export const LIVE_WINDOW_MS = { '1h': 3_600_000, '24h': 86_400_000, '7d': 604_800_000, all: Infinity } as const;
export type LiveWindow = keyof typeof LIVE_WINDOW_MS;

/** The whole of a live dashboard at one moment. Each one replaces the last. */
export interface LiveView {
  /** `no-data`: the source is empty, late or unreachable. `ended`: a simulation ran out, or the watch was stopped. */
  status: 'following' | 'paused' | 'no-data' | 'ended';
  /** Why there is no data or why it ended, in the server's own words where it gave any. */
  reason?: string;
  /** Steps per second. Present only for a simulation, which alone can be paused and sped up. */
  speed?: number;
  /** Without it, or a time column, only the window `all` is offered. */
  stepMs?: number;
  window: LiveWindow;
  /** The window up to the newest row, in at most about 2,000 points, with its events. Absent until the first row. */
  trace?: Trace;
  /** The metrics that each detector watches. */
  watched?: [detector: string, metrics: string[]][];
  /** What began the fallback that is serving now. */
  fallback?: ModeEvent;
  /** Guardrails that are breached now. */
  breaches: BreachEvent[];
  /** Alarms whose metric is not yet back at its level from before. */
  openAlarms: AlarmEvent[];
  /** Anything else that needs attention, such as an alert that could not be delivered. */
  warnings: string[];
  data?: DataReport;
}

export type LiveControl =
  | { action: 'window'; window: LiveWindow }
  | { action: 'speed'; stepsPerSecond: number }
  | { action: 'pause' | 'resume' | 'stop' };
