import type { Lab } from '../runner/lab';
import { InvalidScenario, type Run, type RunOptions, type ScenarioInput } from '../runner/run';
import { withProgress } from './progress-bar';
import { EXIT, exitWith, printDiagnostics } from './shell';

/** Faults of the world, and of users' code as it runs, rather than of the input. */
const FAILURES = new Set(['unreachable', 'module-threw']);

/** Returns nothing, having said why and set the exit status, when the scenario is invalid. */
export async function unlessInvalid<T>(file: string, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (thrown) {
    if (!(thrown instanceof InvalidScenario)) throw thrown;
    printDiagnostics(file, thrown.diagnostics);
    exitWith(thrown.diagnostics.some(({ code }) => FAILURES.has(code)) ? EXIT.failed : EXIT.invalid);
    return undefined;
  }
}

export function runWithProgress(lab: Lab, input: ScenarioInput, options: RunOptions): Promise<Run> {
  return withProgress((onProgress) => lab.run(input, { ...options, onProgress }));
}
