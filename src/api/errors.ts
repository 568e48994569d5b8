import { formatDiagnostic, type Diagnostic } from '../scenario/diagnostic';

/** The scenario, or its data, is at fault. The message has a line for each error, as `check` prints it. */
export class ScenarioError extends Error {
  override readonly name = 'ScenarioError';

  /** Without a `file` there is no text to point into, so each line gives the path. */
  constructor(
    readonly diagnostics: Diagnostic[],
    file?: string,
  ) {
    const lineOf = (one: Diagnostic): string =>
      file !== undefined || one.origin
        ? formatDiagnostic(file ?? '', one)
        : `${one.path.join('.') || 'scenario'}: ${one.message}`;
    super(
      diagnostics
        .filter(({ severity }) => severity === 'error')
        .map(lineOf)
        .join('\n'),
    );
  }
}

/** A saved state is damaged, or is that of another scenario or version. Start afresh without it. */
export class StateError extends Error {
  override readonly name = 'StateError';
}
