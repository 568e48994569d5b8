import * as vscode from 'vscode';
import type { Diagnostic } from '../scenario/diagnostic';
import { inputOf, isScenario, toRange } from './documents';
import { FileWatch } from './file-watch';
import { log } from './log';
import type { AnalysisMethods } from './threads/analysis';
import type { Thread } from './threads/thread';

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

interface Entry {
  files: FileWatch;
  typed: Diagnostic[];
  /** What only running could find, such as a failed expectation. Any change drops them. */
  fromRun: Diagnostic[];
  checking: boolean;
  outdated: boolean;
}

/** Keeps the underlines of every open scenario in step with its text and with the files that it names. */
export class Diagnostics implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('driftlab');
  private readonly entries = new Map<vscode.TextDocument, Entry>();
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly analysis: Thread<AnalysisMethods>) {
    const { workspace } = vscode;
    const checkAll = (): void => workspace.textDocuments.forEach((document) => void this.check(document));
    this.listeners = [
      workspace.onDidOpenTextDocument((document) => this.check(document)),
      workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges.length > 0 && this.check(document),
      ),
      workspace.onDidCloseTextDocument((document) => this.forget(document)),
      workspace.onDidGrantWorkspaceTrust(checkAll),
      workspace.onDidChangeWorkspaceFolders(checkAll),
    ];
    checkAll();
  }

  /** What is underlined now, with the fixes on offer. */
  of(document: vscode.TextDocument): Diagnostic[] {
    const { typed = [], fromRun = [] } = this.entries.get(document) ?? {};
    const known = new Set(typed.map(identity));
    return [...typed, ...fromRun.filter((diagnostic) => !known.has(identity(diagnostic)))];
  }

  /** Adds what a run of `text` found, unless the document has moved on since. */
  report(uri: vscode.Uri, text: string, diagnostics: Diagnostic[]): void {
    for (const [document, entry] of this.entries) {
      if (document.uri.toString() !== uri.toString() || document.getText() !== text) continue;
      entry.fromRun = diagnostics;
      this.publish(document);
    }
  }

  dispose(): void {
    for (const document of this.entries.keys()) this.forget(document);
    vscode.Disposable.from(this.collection, ...this.listeners).dispose();
  }

  /** One check at a time per document: keys typed meanwhile are covered by a single further one. */
  private async check(document: vscode.TextDocument): Promise<void> {
    if (!isScenario(document)) return this.forget(document);
    const entry = this.entries.get(document) ?? this.track(document);
    entry.fromRun = [];
    entry.outdated = true;
    if (entry.checking) return;
    entry.checking = true;
    try {
      while (entry.outdated) {
        entry.outdated = false;
        const { version } = document;
        const { diagnostics, files } = await this.analysis.call('diagnose', inputOf(document));
        if (this.entries.get(document) !== entry) return;
        if (document.version !== version) continue;
        entry.typed = diagnostics;
        entry.files.watch(files);
        this.publish(document);
      }
    } catch (error) {
      log.error(error);
    } finally {
      entry.checking = false;
    }
  }

  private track(document: vscode.TextDocument): Entry {
    const files = new FileWatch(() => void this.check(document));
    const entry = { files, typed: [], fromRun: [], checking: false, outdated: false };
    this.entries.set(document, entry);
    return entry;
  }

  private forget(document: vscode.TextDocument): void {
    this.entries.get(document)?.files.dispose();
    if (this.entries.delete(document)) this.collection.delete(document.uri);
  }

  private publish(document: vscode.TextDocument): void {
    this.collection.set(document.uri, this.of(document).map(toDiagnostic));
  }
}

function identity({ range, message }: Diagnostic): string {
  return `${range.start.offset} ${message}`;
}

function toDiagnostic({ range, message, severity, code, origin }: Diagnostic): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(toRange(range), message, SEVERITIES[severity]);
  diagnostic.source = 'driftlab';
  diagnostic.code = code;
  if (origin) {
    const at = new vscode.Position(origin.line - 1, origin.column - 1);
    diagnostic.relatedInformation = [{ location: new vscode.Location(vscode.Uri.file(origin.file), at), message }];
  }
  return diagnostic;
}
