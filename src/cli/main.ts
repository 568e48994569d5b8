import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { addCalibrate } from './commands/calibrate';
import { addCheck } from './commands/check';
import { addExport } from './commands/export';
import { addFit } from './commands/fit';
import { addRuns } from './commands/runs';
import { addRun } from './commands/run';
import { addScan } from './commands/scan';
import { addWatch } from './commands/watch';
import { addWorker } from './commands/worker';
import { EXIT, exitWith, UsageError } from './shell';

const program = new Command('driftlab')
  .description('Drift and guardrail experiments for bandits, on simulations and on your own metrics.')
  .version(version)
  .exitOverride();

for (const add of [addRun, addCheck, addScan, addCalibrate, addFit, addWatch, addExport, addRuns, addWorker])
  add(program);

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  console.error(`driftlab: ${error.message}`);
  exitWith(EXIT.failed);
});

program.parseAsync().catch((thrown: unknown) => {
  if (thrown instanceof CommanderError) return exitWith(thrown.exitCode === 0 ? 0 : EXIT.invalid);
  const usage = thrown instanceof UsageError;
  console.error(usage ? thrown.message : `driftlab: ${thrown instanceof Error ? thrown.message : String(thrown)}`);
  exitWith(usage ? EXIT.invalid : EXIT.failed);
});
