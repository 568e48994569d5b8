import { dirname } from 'node:path';
import * as vscode from 'vscode';

/** Reports when one of a set of files appears, changes or goes, inside the workspace or not. */
export class FileWatch implements vscode.Disposable {
  private readonly watchers = new Map<string, vscode.Disposable>();

  constructor(private readonly onChange: () => void) {}

  /** Replaces the set. */
  watch(files: readonly string[]): void {
    for (const [file, watcher] of this.watchers) {
      if (files.includes(file)) continue;
      watcher.dispose();
      this.watchers.delete(file);
    }
    for (const file of files) if (!this.watchers.has(file)) this.watchers.set(file, this.watcherOf(file));
  }

  dispose(): void {
    this.watch([]);
  }

  private watcherOf(file: string): vscode.Disposable {
    // A name is not a pattern: it may hold brackets.
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(dirname(file), '*'));
    const { fsPath } = vscode.Uri.file(file);
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) {
      on((uri) => uri.fsPath === fsPath && this.onChange());
    }
    return watcher;
  }
}
