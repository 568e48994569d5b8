import type { Point } from '../charts/options';
import { isInside } from './marks';
import { nearestIndex } from './points';
import type { Viewport } from './viewport';

/** Makes the visible span `factor` times as wide, keeping `around` where it is. */
export function zoomBy(
  { span: { min, max }, minWidth, zoomTo }: Viewport,
  factor: number,
  around = (min + max) / 2,
): void {
  const scale = Math.max(factor, minWidth / (max - min));
  zoomTo({ min: around - (around - min) * scale, max: around + (max - around) * scale });
}

/** Moves the visible span by a share of its width. */
export function panBy({ span: { min, max }, zoomTo }: Viewport, share: number): void {
  const distance = share * (max - min);
  zoomTo({ min: min + distance, max: max + distance });
}

export const KEYS_HELP =
  'Arrow keys move the cursor, Page Up and Page Down move it further, and Shift with an arrow pans. Plus and minus zoom, and 0 shows all.';

export function navigate(
  event: KeyboardEvent,
  viewport: Viewport,
  all: Point[],
  cursor: number | undefined,
  moveTo: (x: number) => void,
): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const points = all.filter(({ x }) => isInside(viewport.span, x));
  const move = (by: number): void => {
    const index = (cursor === undefined ? points.length >> 1 : nearestIndex(points, cursor)) + by;
    if (points.length > 0) moveTo(points[Math.max(0, Math.min(points.length - 1, index))].x);
  };
  const sideways = (direction: number): void => (event.shiftKey ? panBy(viewport, direction / 4) : move(direction));
  const tenth = Math.ceil(points.length / 10);
  const action = new Map([
    ['ArrowLeft', () => sideways(-1)],
    ['ArrowRight', () => sideways(1)],
    ['PageUp', () => move(-tenth)],
    ['PageDown', () => move(tenth)],
    ['Home', () => move(-Infinity)],
    ['End', () => move(Infinity)],
    ['+', () => zoomBy(viewport, 0.5, cursor)],
    ['=', () => zoomBy(viewport, 0.5, cursor)],
    ['-', () => zoomBy(viewport, 2, cursor)],
    ['0', () => viewport.zoomTo()],
  ]).get(event.key);
  if (!action) return;
  event.preventDefault();
  action();
}
