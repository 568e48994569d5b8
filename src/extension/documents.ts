import { homedir } from 'node:os';
import { dirname, posix } from 'node:path';
import * as vscode from 'vscode';
import type { ScenarioInput } from '../runner/run';
import type { Range } from '../scenario/diagnostic';
import type { Access } from '../sources/source';

export const SCENARIO_GLOB = '**/*.drift.{yaml,yml}';

/** Every document that may be a scenario; `isScenario` has the last word. */
export const SCENARIO_SELECTOR: vscode.DocumentSelector = [
  { scheme: 'file', pattern: SCENARIO_GLOB },
  { scheme: 'untitled' },
];

export function isScenario(document: vscode.TextDocument): boolean {
  if (/\.drift\.ya?ml$/i.test(document.uri.path)) return document.isUntitled || document.uri.scheme === 'file';
  if (document.isUntitled && document.languageId === 'driftlab') return true;
  // Other untitled text has no name to go by, and `data` or `environment` alone is common in other YAML.
  if (!document.isUntitled || !['yaml', 'plaintext'].includes(document.languageId)) return false;
  const text = document.getText();
  return /^(environment|stream|data):/m.test(text) && /^(policy|detectors|guardrails|drift|steps):/m.test(text);
}

export const DATA_EXTENSIONS = ['csv', 'tsv', 'jsonl', 'ndjson'];

export function isDataFile(uri: vscode.Uri): boolean {
  return uri.scheme === 'file' && DATA_EXTENSIONS.includes(posix.extname(uri.path).slice(1).toLowerCase());
}

export function nameOf(uri: vscode.Uri): string {
  return posix.basename(uri.path);
}

/** A file's name without `.drift.yaml`, or whatever other extension it has. */
export function stemOf(uri: vscode.Uri): string {
  return posix.parse(uri.path).name.replace(/\.drift$/i, '');
}

/** The folder that a document's relative paths start from. Untitled text has the workspace's. */
export function folderOf(uri: vscode.Uri): string {
  if (posix.isAbsolute(uri.path)) return dirname(uri.fsPath);
  return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
}

/** What the file at `uri` may reach, credentials aside. */
export function accessOf(uri: vscode.Uri): Access {
  const { isTrusted, workspaceFolders = [] } = vscode.workspace;
  return { folder: folderOf(uri), confinedTo: isTrusted ? undefined : workspaceFolders.map(({ uri }) => uri.fsPath) };
}

/** The text as it is now, saved or not. */
export function inputOf(document: vscode.TextDocument): ScenarioInput {
  return { text: document.getText(), file: document.uri.fsPath, access: accessOf(document.uri) };
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line - 1, start.column - 1, end.line - 1, end.column - 1);
}
