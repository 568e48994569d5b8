import * as vscode from 'vscode';
import { nameOf } from './documents';
import { offer } from './notify';
import { Live, liveKey } from './subjects/live';
import type { Backend } from './subjects/subject';
import { WatchStatus } from './watch-status';

const WATCHED = 'watched';

/** Owns the watches, each with its item in the status bar. */
export class WatchService {
  private readonly watches = new Map<string, Live>();
  private readonly items: WatchStatus[] = [];
  private closing = false;
  private summary = '';

  constructor(
    private readonly backend: Backend,
    private readonly memory: vscode.Memento,
  ) {
    this.offerToResume();
  }

  get active(): Live[] {
    return [...this.watches.values()].filter(({ active }) => active);
  }

  of(uri: vscode.Uri): Live {
    const known = this.watches.get(liveKey(uri));
    if (known) return known;
    const live = new Live(this.backend, uri);
    this.watches.set(live.key, live);
    this.items.push(new WatchStatus(live));
    live.onDidChange(() => this.remember());
    return live;
  }

  /** Resolves once every watch has saved its state. */
  async close(): Promise<void> {
    this.closing = true;
    vscode.Disposable.from(...this.items).dispose();
    await Promise.all([...this.watches.values()].map((live) => live.close()));
  }

  private remember(): void {
    const { active } = this;
    const real = active.filter((live) => live.view && !live.simulated).map(({ uri }) => uri.toString());
    const summary = `${active.length} ${real}`;
    if (this.closing || summary === this.summary) return;
    this.summary = summary;
    void vscode.commands.executeCommand('setContext', 'driftlab.watching', active.length > 0);
    void this.memory.update(WATCHED, real);
  }

  /** A watch can page people, so it neither starts by itself nor ends unremarked. */
  private offerToResume(): void {
    const uris = this.memory.get<string[]>(WATCHED, []).map((text) => vscode.Uri.parse(text));
    if (uris.length === 0) return;
    void this.memory.update(WATCHED, []);
    offer(`The watch on ${uris.map(nameOf).join(', ')} stopped when the window closed.`, {
      Resume: () => uris.forEach((uri) => vscode.commands.executeCommand('driftlab.watch', uri)),
    });
  }
}
