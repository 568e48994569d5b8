import * as vscode from 'vscode';
import type { Suggestion } from '../../language/suggestion';
import { inputOf, isScenario, toRange } from '../documents';
import type { Services } from '../services';

export const TRIGGERS = [' ', '[', '/'];
/** A space also indents, and ends a word. */
const INVITES = /(\S: |[,{] |^\s*- |\[|\/)$/;

const KINDS: Record<Suggestion['kind'], keyof typeof vscode.CompletionItemKind> = {
  key: 'Property',
  value: 'EnumMember',
  component: 'Class',
  name: 'Variable',
  section: 'Module',
  file: 'File',
  folder: 'Folder',
};

function between(document: vscode.TextDocument, { start, end }: { start: number; end: number }): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

export function completionProvider({ analysis }: Services): vscode.CompletionItemProvider {
  return {
    async provideCompletionItems(document, position, _, { triggerCharacter }) {
      const before = document.lineAt(position).text.slice(0, position.character);
      if (!isScenario(document) || (triggerCharacter !== undefined && !INVITES.test(before))) return undefined;
      const found = await analysis.call('complete', { ...inputOf(document), offset: document.offsetAt(position) });
      if (found === undefined) return undefined;
      const range = between(document, found);
      const quote = /^["']?/.exec(before.slice(range.start.character))![0];
      return found.suggestions.map(({ label, kind, snippet, detail, markdown, opens }, index) => ({
        label: { label, description: detail },
        kind: vscode.CompletionItemKind[KINDS[kind]],
        insertText: new vscode.SnippetString(snippet),
        keepWhitespace: true,
        range,
        filterText: quote + label,
        sortText: String(index).padStart(6, '0'),
        documentation: markdown && new vscode.MarkdownString(markdown),
        command: opens ? { title: 'Suggest', command: 'editor.action.triggerSuggest' } : undefined,
      }));
    },
  };
}

export function hoverProvider({ analysis }: Services): vscode.HoverProvider {
  return {
    async provideHover(document, position) {
      if (!isScenario(document)) return undefined;
      const found = await analysis.call('hover', { ...inputOf(document), offset: document.offsetAt(position) });
      return found && new vscode.Hover(new vscode.MarkdownString(found.markdown), between(document, found));
    },
  };
}

export function hintProvider({ analysis }: Services): vscode.InlayHintsProvider {
  return {
    async provideInlayHints(document, range, token) {
      if (!isScenario(document)) return undefined;
      const hints = await analysis.call('hints', inputOf(document));
      if (token.isCancellationRequested) return undefined;
      return hints
        .map(({ line, label, sentence }) => {
          const position = document.validatePosition(new vscode.Position(line - 1, Number.MAX_SAFE_INTEGER));
          return Object.assign(new vscode.InlayHint(position, label), { tooltip: sentence, paddingLeft: true });
        })
        .filter(({ position }) => range.contains(position));
    },
  };
}

export function actionProvider({ analysis, diagnostics }: Services): vscode.CodeActionProvider {
  return {
    async provideCodeActions(document, range, context) {
      if (!isScenario(document)) return undefined;
      const actions = await analysis.call('actions', {
        text: document.getText(),
        diagnostics: diagnostics.of(document),
        start: document.offsetAt(range.start),
        end: document.offsetAt(range.end),
      });
      return actions.map(({ title, edit, cures }) => {
        const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
        if (edit === undefined) action.command = { title, command: 'driftlab.calibrate', arguments: [document.uri] };
        else {
          action.edit = new vscode.WorkspaceEdit();
          action.edit.replace(document.uri, between(document, edit), edit.text);
        }
        if (cures !== undefined) {
          action.isPreferred = true;
          action.diagnostics = context.diagnostics.filter(
            ({ message, range }) => message === cures.message && range.isEqual(toRange(cures.range)),
          );
        }
        return action;
      });
    },
  };
}
