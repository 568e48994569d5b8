import { color } from 'chart.js/helpers';
import { createContext } from 'preact';
import { useEffect, useState } from 'preact/hooks';

const SERIES = ['series1', 'series2', 'series3', 'series4', 'series5', 'series6'] as const;
const COLORS = [...SERIES, 'alarm', 'text', 'muted', 'paper'] as const;

/** Each is a variable in styles/theme.css. */
export type ColorName = (typeof COLORS)[number];
export type Palette = Record<ColorName | 'font', string>;

/** As many lines as can be told apart on one chart. */
export const MAX_SERIES = SERIES.length;

export function seriesColor(index: number): ColorName {
  return SERIES[index % MAX_SERIES];
}

export function faded(cssColor: string, opacity: number): string {
  return color(cssColor).alpha(opacity).rgbString() ?? cssColor;
}

function readPalette(): Palette {
  const style = getComputedStyle(document.body);
  const colors = COLORS.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]);
  return { ...Object.fromEntries(colors), font: style.fontFamily };
}

export const PaletteContext = createContext({} as Palette);

/** A canvas cannot use CSS variables, so they are read again whenever the theme changes. */
export function useThemePalette(): Palette {
  const [palette, setPalette] = useState(readPalette);
  useEffect(() => {
    const refresh = (): void => setPalette(readPalette());
    const editorTheme = new MutationObserver(refresh);
    editorTheme.observe(document.documentElement, { attributeFilter: ['style'] });
    const browserTheme = matchMedia('(prefers-color-scheme: dark)');
    browserTheme.addEventListener('change', refresh);
    return () => {
      editorTheme.disconnect();
      browserTheme.removeEventListener('change', refresh);
    };
  }, []);
  return palette;
}
