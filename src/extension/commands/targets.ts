import * as vscode from 'vscode';
import { DATA_EXTENSIONS, isDataFile, isScenario, nameOf, SCENARIO_GLOB } from '../documents';
import { offer } from '../notify';
import type { Services } from '../services';
import { showScenario } from './files';

const FILES_LISTED = 500;

/** The scenario that a command means: the one it was called on, the one in view, or one that the user picks. */
export async function scenarioTarget({ panels }: Services, given: unknown): Promise<vscode.Uri | undefined> {
  if (given instanceof vscode.Uri) return given;
  const { active } = panels;
  if (active?.uri && !active.scanned) return active.uri;

  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const document = activeTextEditor?.document;
  if (document && (document.isUntitled || isScenario(document))) return document.uri;
  const visible = visibleTextEditors.filter((editor) => isScenario(editor.document));
  if (visible.length === 1) return visible[0].document.uri;

  const files = await workspaceFiles(SCENARIO_GLOB);
  if (files.length === 0) {
    return void offer('There is no scenario here yet. A scenario is a file named *.drift.yaml.', {
      'New Scenario': () => vscode.commands.executeCommand('driftlab.newScenario'),
    });
  }
  const chosen = await vscode.window.showQuickPick(files, { placeHolder: 'Which scenario?', matchOnDescription: true });
  if (chosen) await showScenario(chosen.uri);
  return chosen?.uri;
}

/** The same for a data file, which may also lie outside the workspace. */
export async function dataTarget(given: unknown): Promise<vscode.Uri | undefined> {
  if (given instanceof vscode.Uri) return given;
  // A large file has a tab but no document.
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const open = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
  if (open && isDataFile(open)) return open;

  const files = await workspaceFiles(`**/*.{${DATA_EXTENSIONS.join(',')}}`);
  if (files.length > 0) {
    const browse = { label: '$(folder-opened) Browse…', uri: undefined, alwaysShow: true };
    const options = { placeHolder: 'Which file holds your data?', matchOnDescription: true };
    const chosen = await vscode.window.showQuickPick([...files, browse], options);
    if (chosen !== browse) return chosen?.uri;
  }
  const filters = { 'CSV, TSV or JSON Lines': DATA_EXTENSIONS, 'All files': ['*'] };
  return (await vscode.window.showOpenDialog({ title: 'Which file holds your data?', filters }))?.[0];
}

async function workspaceFiles(glob: string): Promise<(vscode.QuickPickItem & { uri: vscode.Uri })[]> {
  const uris = await vscode.workspace.findFiles(glob, '**/node_modules/**', FILES_LISTED);
  return uris
    .sort((a, b) => a.path.localeCompare(b.path))
    .map((uri) => ({
      label: nameOf(uri),
      description: vscode.workspace.asRelativePath(uri).slice(0, -nameOf(uri).length - 1),
      uri,
    }));
}
