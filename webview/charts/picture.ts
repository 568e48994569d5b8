import { MARKS, type LegendItem } from './legend';
import type { Palette } from './palette';

const MARGIN = 12;
const LINE_HEIGHT = 18;
const SWATCH_WIDTH = 19;

/** A PNG, as a data URL, that stands alone: the chart on the theme's background under its title and legend. */
export function picture(chart: HTMLCanvasElement, title: string, legend: LegendItem[], palette: Palette): string {
  const { clientWidth: width, clientHeight: height } = chart;
  const canvas = document.createElement('canvas');
  const context = canvas.getContext('2d')!;
  const legendFont = `11px ${palette.font}`;

  context.font = legendFont;
  let [left, top] = [0, LINE_HEIGHT + 4];
  const placed = legend.map((item) => {
    const itemWidth = SWATCH_WIDTH + context.measureText(item.label).width + MARGIN;
    if (left > 0 && left + itemWidth > width) [left, top] = [0, top + LINE_HEIGHT];
    left += itemWidth;
    return { ...item, x: left - itemWidth, y: top };
  });
  const chartTop = top + LINE_HEIGHT;

  const density = chart.width / width;
  canvas.width = (width + 2 * MARGIN) * density;
  canvas.height = (chartTop + height + 2 * MARGIN) * density;
  context.fillStyle = palette.paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(density, density);
  context.translate(MARGIN, MARGIN);
  context.drawImage(chart, 0, chartTop, width, height);
  context.textBaseline = 'top';
  context.fillStyle = palette.text;
  context.font = `600 13px ${palette.font}`;
  context.fillText(title, 0, 0, width);
  context.font = legendFont;
  for (const { label, color, mark, x, y } of placed) {
    const { path, fill, stroke } = MARKS[mark];
    context.save();
    context.translate(x, y);
    context.fillText(label, SWATCH_WIDTH, 0, width - SWATCH_WIDTH);
    context.fillStyle = context.strokeStyle = palette[color];
    context.lineWidth = stroke;
    if (stroke > 0) context.stroke(new Path2D(path));
    context.globalAlpha = fill;
    context.fill(new Path2D(path));
    context.restore();
  }
  return canvas.toDataURL('image/png');
}
