import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { Pacer, packed, panelHtml, type HostMessage, type SavedPanel, type ViewMessage } from '../../protocol';
import type { Subject } from '../subjects/subject';

const VIEW_TYPE = 'driftlab.results';

export interface PanelHost {
  /** Makes a subject again from its key, after a reload of the window. */
  restore(key: string): Promise<Subject | undefined>;
  handle(message: ViewMessage, subject: Subject, reply: (message: HostMessage) => void): void;
}

/** At most one panel for each subject, all in one column beside the text. */
export class Panels implements vscode.Disposable {
  private readonly open = new Map<string, { panel: vscode.WebviewPanel; subject: Subject }>();
  private readonly serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: async (panel, saved?: SavedPanel) => {
      const subject = saved?.key ? await this.host.restore(saved.key) : undefined;
      if (subject && !this.open.has(subject.key)) this.attach(panel, subject);
      else panel.dispose();
    },
  });

  constructor(
    private readonly root: vscode.Uri,
    private readonly host: PanelHost,
  ) {}

  /** What the focused panel shows. */
  get active(): Subject | undefined {
    return [...this.open.values()].find(({ panel }) => panel.active)?.subject;
  }

  get visible(): Subject[] {
    return [...this.open.values()].filter(({ panel }) => panel.visible).map(({ subject }) => subject);
  }

  /** The keyboard stays where it is, so that the user can go on typing. */
  show(subject: Subject): void {
    const known = this.open.get(subject.key);
    const textColumn = vscode.window.activeTextEditor?.viewColumn;
    const viewColumn = resultsColumn(textColumn);
    if (known) return known.panel.reveal(known.panel.viewColumn === textColumn ? viewColumn : undefined, true);
    const location = { viewColumn, preserveFocus: true };
    this.attach(vscode.window.createWebviewPanel(VIEW_TYPE, subject.title, location), subject);
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private attach(panel: vscode.WebviewPanel, subject: Subject): void {
    const { webview } = panel;
    const dist = vscode.Uri.joinPath(this.root, 'dist');
    const uriOf = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    // A page that is not showing has been thrown away, and asks for the whole state when it loads again.
    let page: Pacer | undefined;
    const post = (message: HostMessage): void => page?.send(message);

    const listeners = vscode.Disposable.from(
      subject.onDidChange(post),
      panel.onDidChangeViewState(() => (page = panel.visible ? page : undefined)),
      webview.onDidReceiveMessage((message: ViewMessage) => {
        if (message.type === 'shown') return page?.shown();
        if (message.type !== 'ready') return this.host.handle(message, subject, post);
        page = new Pacer((sent) => void webview.postMessage(packed(sent)));
        post(subject.message);
      }),
    );
    panel.onDidDispose(() => {
      page = undefined;
      listeners.dispose();
      this.open.delete(subject.key);
      subject.panelClosed();
    });
    this.open.set(subject.key, { panel, subject });

    panel.iconPath = vscode.Uri.joinPath(this.root, 'media/icon.png');
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    webview.html = panelHtml({ nonce: randomUUID(), scriptUri: uriOf('webview.js'), styleUri: uriOf('webview.css') });
  }
}

/** Where results already are, unless they would cover the text that is being edited. */
function resultsColumn(textColumn?: vscode.ViewColumn): vscode.ViewColumn {
  const isResults = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputWebview && input.viewType.endsWith(VIEW_TYPE);
  const group = vscode.window.tabGroups.all.find(
    ({ tabs, viewColumn }) => viewColumn !== textColumn && tabs.some(isResults),
  );
  return group?.viewColumn ?? vscode.ViewColumn.Beside;
}
