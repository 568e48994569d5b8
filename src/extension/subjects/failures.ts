import type { Failure } from '../../protocol';
import { InvalidScenario } from '../../runner/run';
import { log, messageOf } from '../log';

/** Why the scenario in `file` could not run, each reason at its place. */
export function failuresOf(error: unknown, file?: string): Failure[] {
  if (!(error instanceof InvalidScenario)) {
    log.error(error);
    return [{ message: messageOf(error) }];
  }
  return error.diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ message, origin, range: { start } }) => ({
      message,
      place: origin ?? (file === undefined ? undefined : { file, line: start.line, column: start.column }),
    }));
}
