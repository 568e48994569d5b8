import { useMemo } from 'preact/hooks';
import type { Axis } from '../../src/results/series';
import { useChoices } from '../choices';
import { extentOf, usualSpacing, within, type Span } from './scale';
import type { Clock } from './ticks';

/** The horizontal axis that all lanes share. */
export interface Viewport {
  extent: Span;
  /** What is visible: `extent` itself unless zoomed. */
  span: Span;
  /** The narrowest that `span` may be. */
  minWidth: number;
  /** How much of the axis a step usually takes. */
  stepWidth: number;
  clock: Clock;
  zoomTo(span?: Span): void;
}

const FEWEST_STEPS = 10;

/** The user's zoom on `axis`. */
export function useViewport(axis: Axis, stepMs?: number): Viewport {
  const [{ zoom }, choose] = useChoices();
  return useMemo(() => {
    const extent = extentOf(axis);
    const stepWidth = axis.time ? usualSpacing(axis.time) / axis.bucketSteps : 1;
    return {
      extent,
      span: within(extent, zoom) ?? extent,
      minWidth: FEWEST_STEPS * stepWidth,
      stepWidth,
      clock: { utc: axis.time !== undefined, stepMs },
      zoomTo: (span) => choose({ zoom: within(extent, span) }),
    };
  }, [axis, stepMs, zoom, choose]);
}
