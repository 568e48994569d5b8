import type { VNode } from 'preact';
import type { ColorName } from './palette';

export type Mark = 'line' | 'dashed' | 'area' | 'shade' | 'rule' | 'alarm' | 'hollow-alarm' | 'dot' | 'ring' | 'cross';

export interface LegendItem {
  label: string;
  color: ColorName;
  mark: Mark;
}

/** Outlines in a box of 14 by 10, for the page and for saved pictures alike. */
export const MARKS: Record<Mark, { path: string; fill: number; stroke: number }> = {
  line: { path: 'M0 5h14', fill: 0, stroke: 2 },
  dashed: { path: 'M0 5h5m4 0h5', fill: 0, stroke: 1.5 },
  area: { path: 'M2 0h10v10H2z', fill: 0.8, stroke: 0 },
  shade: { path: 'M2 0h10v10H2z', fill: 0.3, stroke: 0 },
  rule: { path: 'M7 0v4m0 2v4', fill: 0, stroke: 1.5 },
  alarm: { path: 'M2.5 1.5h9L7 9z', fill: 1, stroke: 1 },
  'hollow-alarm': { path: 'M2.5 1.5h9L7 9z', fill: 0, stroke: 1.25 },
  dot: { path: 'M3 5a4 4 0 1 0 8 0a4 4 0 1 0-8 0', fill: 1, stroke: 1 },
  ring: { path: 'M3 5a4 4 0 1 0 8 0a4 4 0 1 0-8 0', fill: 0, stroke: 1.5 },
  cross: { path: 'M4 2l6 6m0-6l-6 6', fill: 0, stroke: 1.5 },
};

export function Swatch({ color, mark }: Pick<LegendItem, 'color' | 'mark'>): VNode {
  const { path, fill, stroke } = MARKS[mark];
  return (
    <svg class="swatch" viewBox="0 0 14 10" aria-hidden="true" style={{ color: `var(--${color})` }}>
      <path d={path} fill="currentColor" fill-opacity={fill} stroke="currentColor" stroke-width={stroke} />
    </svg>
  );
}

export function Legend({ items }: { items: LegendItem[] }): VNode {
  return (
    <ul class="legend">
      {items.map(({ label, color, mark }) => (
        <li title={label}>
          <Swatch color={color} mark={mark} />
          <span>{label}</span>
        </li>
      ))}
    </ul>
  );
}
