import { Chart, type ChartArea } from 'chart.js';
import type { ComponentChildren, JSX, RefObject, VNode } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useHost } from '../host';
import { Legend, type LegendItem } from './legend';
import type { Drawing } from './options';
import { PaletteContext, type Palette } from './palette';
import { picture } from './picture';
import { whiskers } from './whiskers';

interface Props {
  title: string;
  /** What is drawn, in a few words beside the title. */
  note?: string;
  /** What the chart shows, for those who cannot see it. */
  description: string;
  legend: LegendItem[];
  size: 'short' | 'medium' | 'tall';
  /** The chart is drawn again when this function is a new one. */
  draw(palette: Palette): Drawing;
  bucketSteps?: number;
  canvas?: JSX.CanvasHTMLAttributes<HTMLCanvasElement>;
  onLayout?(area: ChartArea): void;
  /** Laid over the end of the caption. */
  readout?: ComponentChildren;
  /** Laid over the canvas. */
  children?: ComponentChildren;
}

/** A chart with its title and legend, drawn only while it is on or near the screen. */
export function ChartFigure(props: Props): VNode {
  const { title, note, description, legend, size, draw, onLayout } = props;
  const host = useHost();
  const palette = useContext(PaletteContext);
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<Chart<'line'>>();
  const near = useNearScreen(canvas);

  useLayoutEffect(() => {
    if (!near) return;
    const { data, options } = draw(palette);
    // At least double density keeps a saved picture sharp.
    options.devicePixelRatio = Math.max(2, devicePixelRatio);
    if (chart.current) {
      Object.assign(chart.current, { data, options }).update('none');
    } else {
      const layout = { id: 'report-layout', afterLayout: ({ chartArea }: Chart) => onLayout?.(chartArea) };
      chart.current = new Chart(canvas.current!, { type: 'line', data, options, plugins: [whiskers, layout] });
      canvas.current!.dataset.drawn = '';
    }
  }, [near, draw, palette, onLayout]);
  useLayoutEffect(() => () => chart.current?.destroy(), []);

  function save(): void {
    const url = picture(canvas.current!, note ? `${title} · ${note}` : title, legend, palette);
    if (host) host.post({ type: 'save-png', title, base64: url.slice(url.indexOf(',') + 1) });
    else Object.assign(document.createElement('a'), { href: url, download: `${title}.png` }).click();
  }

  return (
    <figure class="chart" data-bucket-steps={props.bucketSteps}>
      <figcaption>
        <h3 title={title}>{title}</h3>
        <span class="note" title={note}>
          {note}
        </span>
        <button class="quiet" aria-label={`Save ${title} as PNG`} title="Save as PNG" onClick={save}>
          PNG
        </button>
      </figcaption>
      {props.readout}
      {legend.length > 0 && <Legend items={legend} />}
      <div class={`plot ${size}`}>
        <canvas ref={canvas} role="img" aria-label={description} {...props.canvas} />
        {props.children}
      </div>
    </figure>
  );
}

function useNearScreen(element: RefObject<Element>): boolean {
  const [near, setNear] = useState(false);
  const [printing, setPrinting] = useState(false);
  useLayoutEffect(() => {
    // The observer answers a frame or two later, and frames are slow while a run keeps every core busy.
    const { top, bottom } = element.current!.getBoundingClientRect();
    setNear(bottom > 0 && top < innerHeight);
    // Inside a frame, a margin counts only with the document as the root.
    const observer = new IntersectionObserver((entries) => setNear(entries.at(-1)!.isIntersecting), {
      root: document,
      rootMargin: '400px',
    });
    observer.observe(element.current!);
    const print = (): void => setPrinting(true);
    window.addEventListener('beforeprint', print);
    return () => {
      observer.disconnect();
      window.removeEventListener('beforeprint', print);
    };
  }, [element]);
  return near || printing;
}
