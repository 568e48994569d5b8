import * as vscode from 'vscode';
import type { Expected } from '../../language/outline';
import { isScenario, nameOf, SCENARIO_GLOB, toRange } from '../documents';
import { log } from '../log';
import type { Services } from '../services';
import { runTests } from './test-run';

const TYPING_PAUSE_MS = 300;

/** Keeps a test for each scenario that has `expect`, with a child for each expectation. */
export class TestExplorer implements vscode.Disposable {
  /** Made with the first test, since it puts the Testing view into the activity bar. */
  private controller?: vscode.TestController;
  private readonly expected = new WeakMap<vscode.TestItem, Expected>();
  private readonly pauses = new Map<string, NodeJS.Timeout>();
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly services: Services) {
    const { workspace } = vscode;
    const files = workspace.createFileSystemWatcher(SCENARIO_GLOB);
    const onDocument = (document: vscode.TextDocument): void => {
      if (isScenario(document) && !document.isUntitled) this.updateSoon(document.uri);
    };
    const onFile = (uri: vscode.Uri): void => {
      if (!uri.path.includes('/node_modules/')) this.updateSoon(uri);
    };
    this.listeners = [
      files,
      files.onDidCreate(onFile),
      files.onDidChange(onFile),
      files.onDidDelete(onFile),
      workspace.onDidOpenTextDocument(onDocument),
      workspace.onDidCloseTextDocument(onDocument),
      workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
      // A folder that moves or goes has no event for each of its files.
      ...[workspace.onDidChangeWorkspaceFolders, workspace.onDidRenameFiles, workspace.onDidDeleteFiles].map((event) =>
        event(() => this.discover()),
      ),
    ];
    workspace.textDocuments.forEach(onDocument);
    void this.discover();
  }

  dispose(): void {
    for (const pause of this.pauses.values()) clearTimeout(pause);
    vscode.Disposable.from(...this.listeners).dispose();
    this.controller?.dispose();
  }

  private async discover(): Promise<void> {
    const known = [...(this.controller?.items ?? [])].map(([, { uri }]) => uri!);
    const found = await vscode.workspace.findFiles(SCENARIO_GLOB, '**/node_modules/**');
    for (const uri of [...known, ...found]) await this.update(uri).catch(log.error);
  }

  private updateSoon(uri: vscode.Uri): void {
    const id = uri.toString();
    clearTimeout(this.pauses.get(id));
    this.pauses.set(
      id,
      setTimeout(() => this.update(uri).catch(log.error), TYPING_PAUSE_MS),
    );
  }

  private async update(uri: vscode.Uri): Promise<void> {
    const id = uri.toString();
    const text = await textOf(uri);
    const outline = text.includes('expect') ? await this.services.analysis.call('outline', text) : undefined;
    if (!outline?.expectations.length) return this.controller?.items.delete(id);

    const controller = (this.controller ??= this.createController());
    const file = controller.items.get(id) ?? controller.createTestItem(id, nameOf(uri), uri);
    file.description = outline.name;
    file.range = toRange(outline.top!);
    file.children.replace(
      outline.expectations.map((expected) => {
        const childId = JSON.stringify(expected.path);
        const child = file.children.get(childId) ?? controller.createTestItem(childId, expected.name, uri);
        child.description = expected.variant;
        child.range = toRange(expected.range);
        this.expected.set(child, expected);
        return child;
      }),
    );
    controller.items.add(file);
  }

  private createController(): vscode.TestController {
    const controller = vscode.tests.createTestController('driftlab', 'Driftlab');
    controller.refreshHandler = () => this.discover();
    controller.createRunProfile('Run', vscode.TestRunProfileKind.Run, async (request, token) => {
      const chosen = request.include ?? [...controller.items].map(([, file]) => file);
      // A run takes the text as it is now, so the tests must be of that text.
      for (const uri of new Set(chosen.map((item) => item.uri!))) await this.update(uri);
      const tests = chosen
        .flatMap((item) => (item.parent ? [item] : [...item.children].map(([, child]) => child)))
        .filter((item) => !request.exclude?.some((other) => other === item || other === item.parent))
        .map((item) => ({ item, expected: this.expected.get(item)! }));
      await runTests(this.services, controller.createTestRun(request), tests, token);
    });
    return controller;
  }
}

/** Unsaved edits count. A file that is gone, or is closed and outside the workspace, has no text. */
async function textOf(uri: vscode.Uri): Promise<string> {
  const { workspace } = vscode;
  const open = workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  if (open?.isDirty) return open.getText();
  if (!open && !workspace.getWorkspaceFolder(uri)) return '';
  return workspace.fs.readFile(uri).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => '',
  );
}
