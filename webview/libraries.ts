import { provideVSCodeDesignSystem, vsCodeButton, vsCodeProgressRing, vsCodeTag } from '@vscode/webview-ui-toolkit';
import {
  Chart,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
  Tooltip,
} from 'chart.js';
import annotation from 'chartjs-plugin-annotation';
import zoom from 'chartjs-plugin-zoom';

declare module 'preact' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- the only way to declare an element to JSX
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': JSX.HTMLAttributes<HTMLElement> & { appearance: 'primary' | 'secondary' };
      'vscode-progress-ring': JSX.HTMLAttributes<HTMLElement>;
      'vscode-tag': JSX.HTMLAttributes<HTMLElement>;
    }
  }
}

/** The toolkit is retired, so this is the one module that imports it. */
export function registerLibraries(): void {
  provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeProgressRing(), vsCodeTag());
  Chart.register(
    LineController,
    LineElement,
    PointElement,
    LinearScale,
    LogarithmicScale,
    Filler,
    Tooltip,
    annotation,
    zoom,
  );
}
