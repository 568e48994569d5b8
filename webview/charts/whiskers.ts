import type { Chart, Plugin } from 'chart.js';
import type { Point } from './options';

export interface UncertainPoint extends Point {
  xInterval?: [number, number];
  yInterval?: [number, number];
}

/** Past this many points, intervals fade so as not to hide them. */
const CROWD = 150;

/** Draws the interval of each point that has one. */
export const whiskers: Plugin<'line'> = {
  id: 'whiskers',
  beforeDatasetDraw(chart: Chart<'line'>, { index }) {
    const { ctx, chartArea, scales } = chart;
    const dataset = chart.data.datasets[index];
    const points = dataset.data as UncertainPoint[];
    if (!points[0]?.yInterval) return;
    const px = (x: number): number => Math.max(chartArea.left, Math.min(chartArea.right, scales.x.getPixelForValue(x)));
    const py = (y: number): number => Math.max(chartArea.top, Math.min(chartArea.bottom, scales.y.getPixelForValue(y)));
    ctx.save();
    ctx.strokeStyle = dataset.borderColor as string;
    ctx.globalAlpha = points.length * chart.data.datasets.length > CROWD ? 0.15 : 0.6;
    ctx.lineWidth = 1;
    ctx.beginPath();
    for (const { x, y, xInterval = [x, x], yInterval = [y, y] } of points) {
      ctx.moveTo(px(xInterval[0]), py(y));
      ctx.lineTo(px(xInterval[1]), py(y));
      ctx.moveTo(px(x), py(yInterval[0]));
      ctx.lineTo(px(x), py(yInterval[1]));
    }
    ctx.stroke();
    ctx.restore();
  },
};
