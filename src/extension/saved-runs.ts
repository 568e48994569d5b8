import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import type { Run } from '../runner/run';
import type { RunSummary, SavedRun } from '../store';
import type { Backend } from './subjects/subject';

/** The workspace's finished runs, which outlive the window. */
export class SavedRuns implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly lab: Backend['lab']) {}

  /** Newest first. */
  list(): Promise<RunSummary[]> {
    return this.lab.call('listRuns', undefined);
  }

  load(id: string): Promise<SavedRun> {
    return this.lab.call('loadRun', id);
  }

  async save(run: Run): Promise<void> {
    await this.lab.call('saveRun', run);
    this.changed.fire();
  }

  async delete(ids: string[]): Promise<void> {
    await this.lab.call('deleteRuns', ids).finally(() => this.changed.fire());
  }

  dispose(): void {
    this.changed.dispose();
  }
}

/** The document that a run's `file` stands for. */
export function uriOfFile(file: string): vscode.Uri {
  return isAbsolute(file) ? vscode.Uri.file(file) : vscode.Uri.from({ scheme: 'untitled', path: file });
}

export function describeTime(savedAt: string): string {
  return new Date(savedAt).toLocaleString(vscode.env.language, { dateStyle: 'medium', timeStyle: 'medium' });
}
