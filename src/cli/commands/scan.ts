import type { Command } from 'commander';
import { resolve } from 'node:path';
import { InvalidScenario, type Run } from '../../runner/run';
import { report } from '../report';
import { runWithProgress, unlessInvalid } from '../run-input';
import { accessFor, positiveInteger, printJson, withLab } from '../shell';

interface Options {
  json?: boolean;
  scenario?: boolean;
  workers?: number;
}

export function addScan(program: Command): void {
  program
    .command('scan')
    .description('look for drift in every numeric column of a file, with no scenario')
    .argument('<data>', 'a CSV, TSV or JSON Lines file')
    .option('--json', 'print the result as JSON')
    .option('--scenario', 'print the scenario that the scan stands for, to save beside the file and edit')
    .option('--workers <n>', 'threads to use (default: one for each core)', positiveInteger)
    .action(scan);
}

async function scan(file: string, { json, scenario, workers }: Options): Promise<void> {
  await withLab({ workers }, async (lab, signal) => {
    const input = await unlessInvalid(file, () => lab.scanInput(resolve(file), accessFor(file)));
    if (input === undefined) return;
    if (scenario) return void process.stdout.write(input.text);
    const done = await unlessInvalid(file, (): Promise<Run> =>
      runWithProgress(lab, input, { signal, charts: false }).catch(atStartOf(file)),
    );
    if (done === undefined) return;
    if (json) printJson(done.result);
    else console.log(report(done.result));
  });
}

/** The user never sees the scenario, so a line of it would only mislead. */
function atStartOf(file: string): (thrown: unknown) => never {
  return (thrown) => {
    if (!(thrown instanceof InvalidScenario)) throw thrown;
    throw new InvalidScenario(
      thrown.diagnostics.map((diagnostic) => ({ origin: { file, line: 1, column: 1 }, ...diagnostic })),
    );
  };
}
