import type { Command } from 'commander';
import type { RunResult } from '../../results/result';
import { report } from '../report';
import { runWithProgress, unlessInvalid } from '../run-input';
import { keepRunsIn } from '../saved-runs';
import {
  EXIT,
  exitWith,
  positiveInteger,
  printDiagnostics,
  printJson,
  readScenario,
  scenarioFiles,
  withLab,
} from '../shell';
import { queueExecutor } from './worker';

interface Options {
  json?: boolean;
  workers?: number;
  variant?: string;
  plot?: string;
  out?: string;
  queue?: string;
}

export function addRun(program: Command): void {
  program
    .command('run')
    .description('run scenarios, and check what they expect')
    .argument('<path...>', 'scenario files, or folders of them')
    .option('--json', 'print the result as JSON; for a folder or several files, a list of them')
    .option('--workers <n>', 'threads to use (default: one for each core)', positiveInteger)
    .option('--out <dir>', 'also write the saved run, its tables and an HTML report into this folder')
    .option('--variant <name>', 'run this variant alone')
    .option('--plot <[x,]y>', 'plot result y against the swept parameter, or against x')
    .option('--queue <url>', 'hand the work to each "driftlab worker" on this Redis server, as redis://host:6379')
    .action(run);
}

async function run(paths: string[], { json, workers, variant, plot, out, queue }: Options): Promise<void> {
  const files = scenarioFiles(paths);
  const several = files.length > 1 || files[0] !== paths[0];
  const keep = out === undefined ? undefined : await keepRunsIn(out, files, several);
  const executor = queue === undefined ? undefined : await queueExecutor(queue, workers);
  await withLab({ workers, executor }, async (lab, signal) => {
    const results: (RunResult & { file: string })[] = [];
    let passed = 0;
    for (const file of files) {
      const done = await unlessInvalid(file, () =>
        runWithProgress(lab, readScenario(file), { signal, variant, charts: keep !== undefined }),
      );
      if (done === undefined) continue;
      if (!json) console.log(report(done.result, plot?.split(',')) + (several ? '\n' : ''));
      else if (several) results.push({ file, ...done.result });
      else printJson(done.result);
      await keep?.(done, signal);
      printDiagnostics(file, done.diagnostics);
      if (done.diagnostics.some(({ severity }) => severity === 'error')) exitWith(EXIT.failed);
      else passed += 1;
    }
    if (several && json) printJson(results);
    else if (several) console.log(`Scenarios: ${passed} passed, ${files.length - passed} failed`);
  });
}
