import type { Path } from '../core/problem';
import type { Progress, Trace } from '../results/series';
import type { LiveControl } from './live';
import type { PanelState } from './state';

export type HostMessage =
  /**
   * The answer to `ready`, and to every change after it. `key` says what is on show, such as a scenario's URI: the view
   * keeps its zoom and choices while the key stays the same, and hands it back after a reload.
   */
  | { type: 'state'; state: PanelState; key?: string }
  /** Moves the progress bar without sending the charts again. */
  | { type: 'progress'; progress: Progress }
  | { type: 'trace'; id: number; trace: Trace }
  | { type: 'trace-failed'; id: number; message: string };

export type ViewMessage =
  /** Sent each time the page loads, which is also whenever a hidden panel is shown again. */
  | { type: 'ready' }
  /** The last state is drawn, and the next may be sent. */
  | { type: 'shown' }
  /** `run` runs the scenario on show again or, in an empty panel, the one being edited. */
  | { type: 'run' | 'cancel' | 'new-scenario' | 'scan' | 'save-scenario' }
  /**
   * Asks for steps `from` up to `to` (excluded), which are within the run. The host answers each `id` once. When live,
   * `variant` and `replicate` are 0.
   */
  | { type: 'trace'; id: number; variant: number; replicate: number; from: number; to: number }
  /** Shows the scenario's lines at `path` as they apply to a variant, or the nearest enclosing ones that are written. */
  | { type: 'reveal'; variant: number; path: Path }
  | { type: 'reveal-failure'; index: number }
  /** The host asks where to save it, and whether as CSV or JSON. */
  | { type: 'export'; what: ExportKind; variant: number; replicate: number }
  /** `title` is the chart's, and may hold any of the user's text. */
  | { type: 'save-png'; title: string; base64: string }
  | { type: 'live'; control: LiveControl };

export type ExportKind = 'report' | 'summary' | 'outcomes' | 'steps';

/** What a panel's serializer is handed after a reload. The view keeps more in it, for its own use. */
export interface SavedPanel {
  key?: string;
}
