import * as vscode from 'vscode';
import type { Progress } from '../results/series';
import { InvalidScenario } from '../runner/run';
import { isCancellation, log, messageOf } from './log';

/** A notification turns `[text](command:…)` into a link, and these messages quote names from files. */
export function plain(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

/** Tells the user something, and does what they then choose. Nothing waits for the choice. */
export function offer(message: string, actions: Record<string, () => unknown> = {}): void {
  void vscode.window
    .showInformationMessage(plain(message), ...Object.keys(actions))
    .then((choice) => choice && actions[choice]());
}

/** Runs slow work under a notification that shows its progress and can cancel it. */
export async function withProgress<Result>(
  title: string,
  work: (options: { signal: AbortSignal; onEvent(progress: Progress): void }) => Promise<Result>,
): Promise<Result> {
  const options = { location: vscode.ProgressLocation.Notification, title: plain(title), cancellable: true };
  return vscode.window.withProgress(options, (indicator, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    const onEvent = (progress: Progress): void => indicator.report({ message: describeProgress(progress) });
    return work({ signal: controller.signal, onEvent });
  });
}

export function describeProgress({ phase, fraction }: Progress): string {
  return `${phase} ${Math.floor(100 * fraction)}%`;
}

/** Shows why something that the user asked for did not happen, unless they cancelled it. */
export function reportFailure(error: unknown): void {
  if (isCancellation(error)) return;
  if (!(error instanceof InvalidScenario)) log.error(error);
  void vscode.window.showErrorMessage(plain(messageOf(error)));
}
