import type { Knob } from '../drift/drift';
import type { Column } from './columns';

/** What a source offers to the rest of a scenario. Plain data. */
export interface Layout {
  /** The first columns of the row. */
  metrics: Column[];
  knobs: Knob[];
  /** Empty without an environment. */
  arms: string[];
}

/** The indexes of a metric's series where it has several, and otherwise of the one column of that name. */
export function columnsNamed(metrics: readonly Column[], name: string, bySeries = false): number[] {
  const whole = metrics.findIndex((column) => column.name === name);
  if (whole >= 0 && !bySeries) return [whole];
  return metrics.flatMap((column, index) => (column.series !== undefined && column.metric === name ? [index] : []));
}
