import type { Command } from 'commander';
import { analyse } from '../../scenario/analyse';
import { formatDiagnostic } from '../../scenario/diagnostic';
import { EXIT, exitWith, printJson, readScenario, scenarioFiles } from '../shell';
import { printable } from '../table';

export function addCheck(program: Command): void {
  program
    .command('check')
    .description('find mistakes in scenarios without running them')
    .argument('<path...>', 'scenario files, or folders of them')
    .option('--json', 'print the problems as a JSON list')
    .action(check);
}

async function check(paths: string[], { json }: { json?: boolean }): Promise<void> {
  const found: object[] = [];
  for (const file of scenarioFiles(paths)) {
    const { text, access } = readScenario(file);
    for (const diagnostic of (await analyse(text, access)).diagnostics) {
      const { severity, code, message, path, range, origin } = diagnostic;
      const { line, column } = origin ?? range.start;
      if (severity === 'error') exitWith(EXIT.invalid);
      if (json) found.push({ file: origin?.file ?? file, line, column, severity, code, message, path });
      else console.log(printable(formatDiagnostic(file, diagnostic)));
    }
  }
  if (json) printJson(found);
}
