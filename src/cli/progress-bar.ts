import { describeDuration } from '../core/duration';
import type { Progress } from '../results/series';

const WIDTH = 24;
/** Where there is no terminal to redraw, a run this long says so once. */
const LONG_MS = 60_000;

/** Shows progress on standard error while `work` goes on. */
export async function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  const { stderr } = process;
  let announced = false;
  const show = ({ phase, fraction, remainingMs }: Progress): void => {
    const left = remainingMs === undefined ? '' : `about ${describeDuration(Math.max(1000, remainingMs))} left`;
    if (stderr.isTTY) {
      const bar = '█'.repeat(Math.round(fraction * WIDTH)).padEnd(WIDTH, '░');
      stderr.write(`\r\x1b[K${bar} ${Math.floor(100 * fraction)}% ${phase}${left && `, ${left}`}`);
    } else if (!announced && remainingMs! > LONG_MS) {
      announced = true;
      stderr.write(`A long run: ${left}.\n`);
    }
  };
  try {
    return await work(show);
  } finally {
    if (stderr.isTTY) stderr.write('\r\x1b[K');
  }
}
