import { InvalidArgumentError, type Command } from 'commander';
import type { DriftEvent } from '../../core/events';
import { describeEvent } from '../../results/format';
import { startWatch } from '../../watch';
import { withProgress } from '../progress-bar';
import { unlessInvalid } from '../run-input';
import { readScenario, withLab } from '../shell';
import { printable } from '../table';

interface Options {
  state?: string;
  fresh?: boolean;
  speed?: number;
  json?: boolean;
}

function positiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

export function addWatch(program: Command): void {
  program
    .command('watch')
    .description('follow live data and send alerts, or play a simulation')
    .argument('<file>', 'a scenario file')
    .option('--state <dir>', 'where to keep its state (default: .driftlab/watch beside the file)')
    .option('--fresh', 'forget the saved state, open pages included')
    .option('--speed <n>', 'steps a second, for a simulation', positiveNumber)
    .option('--json', 'print each event as a line of JSON')
    .action(watch);
}

async function watch(file: string, { state, fresh, speed, json }: Options): Promise<void> {
  const input = readScenario(file);
  const onLog = (line: string): void => console.error(printable(line));
  const onEvent = (event: DriftEvent, history: boolean): void => {
    const line = `${event.time ?? `step ${event.step}`}  ${event.kind}  ${describeEvent(event)}`;
    console.log(
      json ? JSON.stringify({ ...event, history }) : printable(history ? `${line} (history, not paged)` : line),
    );
  };
  await withLab({}, async (lab, signal) => {
    await unlessInvalid(file, async () => {
      const watching = await withProgress((showProgress) => {
        // The bar is for the start alone: a later calibration would draw it over the events.
        let starting = true;
        const onProgress: typeof showProgress = (progress) => starting && showProgress(progress);
        const options = { lab, signal, stateFolder: state, fresh, speed, onLog, onEvent, onProgress };
        return startWatch(input, options).finally(() => (starting = false));
      });
      const stop = (): void => watching.control({ action: 'stop' });
      signal.addEventListener('abort', stop);
      if (signal.aborted) stop();
      onLog(`Watching ${watching.name}. Ctrl-C stops it.`);
      await watching.ended;
    });
  });
}
