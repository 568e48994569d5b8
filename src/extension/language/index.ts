import * as vscode from 'vscode';
import { SCENARIO_SELECTOR } from '../documents';
import type { Services } from '../services';
import { registerLenses } from './lenses';
import { actionProvider, completionProvider, hintProvider, hoverProvider, TRIGGERS } from './providers';
import { TestExplorer } from './test-explorer';

/** Providers only translate. The work is done in the analysis thread, by src/language. */
export function registerLanguage(services: Services): vscode.Disposable[] {
  const { languages } = vscode;
  return [
    languages.registerCompletionItemProvider(SCENARIO_SELECTOR, completionProvider(services), ...TRIGGERS),
    languages.registerHoverProvider(SCENARIO_SELECTOR, hoverProvider(services)),
    languages.registerInlayHintsProvider(SCENARIO_SELECTOR, hintProvider(services)),
    languages.registerCodeActionsProvider(SCENARIO_SELECTOR, actionProvider(services), {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    ...registerLenses(services),
    new TestExplorer(services),
  ];
}
