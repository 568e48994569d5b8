import * as vscode from 'vscode';
import type { RunSummary } from '../store';
import { nameOf } from './documents';
import { describeTime, uriOfFile, type SavedRuns } from './saved-runs';

/** A row of the Runs view: a file with its runs, or one run. */
export class RunsItem extends vscode.TreeItem {
  declare runs: RunSummary[];
}

export function registerRunsView(saved: SavedRuns): vscode.Disposable {
  const treeDataProvider: vscode.TreeDataProvider<RunsItem> = {
    onDidChangeTreeData: saved.onDidChange,
    getTreeItem: (item) => item,
    getChildren: async (parent) => {
      if (parent) return parent.runs.map(runItem);
      const runs = await saved.list();
      const files = new Set(runs.map(({ file }) => file));
      return [...files].map((file) => fileItem(runs.filter((run) => run.file === file)));
    },
  };
  return vscode.window.createTreeView('driftlab.runs', { treeDataProvider, canSelectMany: true });
}

function fileItem(runs: RunSummary[]): RunsItem {
  const [{ file }] = runs;
  return Object.assign(new RunsItem(nameOf(uriOfFile(file)), vscode.TreeItemCollapsibleState.Expanded), {
    id: file,
    runs,
    tooltip: file,
    contextValue: 'file',
  });
}

function runItem(run: RunSummary): RunsItem {
  const { id, savedAt, name, headline, version, problem } = run;
  const saved = new Date(savedAt);
  const today = saved.toDateString() === new Date().toDateString();
  const when = saved.toLocaleString(vscode.env.language, today ? { timeStyle: 'short' } : { dateStyle: 'medium' });
  return Object.assign(new RunsItem(when), {
    id,
    runs: [run],
    description: problem ?? headline,
    tooltip: `${name}\n${problem ?? headline}\n${describeTime(savedAt)}, Driftlab ${version}`,
    iconPath: new vscode.ThemeIcon(problem ? 'warning' : 'graph-line'),
    contextValue: 'run',
    command: { command: 'driftlab.openRun', title: 'Open', arguments: [id] },
  });
}
