import * as vscode from 'vscode';

let channel: vscode.LogOutputChannel | undefined;
const open = (): vscode.LogOutputChannel => (channel ??= vscode.window.createOutputChannel('Driftlab', { log: true }));

/** Output → Driftlab: what watches do, and the stacks of faults that are ours and not the user's. */
export const log = {
  info: (line: string): void => open().info(line),
  error: (error: unknown): void => open().error(error instanceof Error ? error : String(error)),
};

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}
