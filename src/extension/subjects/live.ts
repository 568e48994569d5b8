import * as vscode from 'vscode';
import type { LiveControl, LiveView } from '../../protocol';
import type { Trace } from '../../results/series';
import type { TraceRequest } from '../../runner/run';
import { inputOf, nameOf, stemOf } from '../documents';
import { log } from '../log';
import { Thread } from '../threads/thread';
import type { WatchMethods } from '../threads/watch';
import { failuresOf } from './failures';
import { Subject, type Backend } from './subject';

export function liveKey(uri: vscode.Uri): string {
  return `watch ${uri}`;
}

/** A scenario that follows real data, or is played as if it did. */
export class Live extends Subject {
  declare readonly uri: vscode.Uri;
  private thread?: Thread<WatchMethods>;
  private following?: Promise<void>;
  private attempt?: AbortController;

  constructor(backend: Backend, uri: vscode.Uri) {
    super(backend, liveKey(uri), `Live: ${stemOf(uri)}`, uri);
    const reason = 'The window was closed or reloaded. Watch again to go on.';
    const live: LiveView = { status: 'ended', reason, window: 'all', breaches: [], openAlarms: [], warnings: [] };
    this.state = { status: 'live', name: nameOf(uri), live };
  }

  get view(): LiveView | undefined {
    return this.state.status === 'live' ? this.state.live : undefined;
  }

  get active(): boolean {
    return this.state.status === 'running' || (this.view !== undefined && this.view.status !== 'ended');
  }

  get simulated(): boolean {
    return this.view?.speed !== undefined;
  }

  /** Starts on the text as it is now, once an earlier watch of it has saved its state. Failures show in `state`. */
  start(): void {
    const stopped = this.stop();
    const { signal } = (this.attempt = new AbortController());
    this.following = stopped.then(() => this.follow(signal));
  }

  async stop(): Promise<void> {
    this.attempt?.abort();
    this.control({ action: 'stop' });
    await this.following;
  }

  control(control: LiveControl): void {
    if (this.thread?.started) this.thread.call('control', control).catch(log.error);
  }

  override trace(request: TraceRequest): Promise<Trace> {
    return this.thread!.call('trace', request);
  }

  override cancel(): void {
    void this.stop();
  }

  /** Real data is watched on without its panel. */
  override panelClosed(): void {
    if (this.simulated || !this.active) this.close().catch(log.error);
  }

  /** The thread outlasts the watch until now, to answer for its rows. */
  async close(): Promise<void> {
    const { thread } = this;
    await this.stop();
    await thread?.dispose();
  }

  private async follow(stopped: AbortSignal): Promise<void> {
    const name = nameOf(this.uri);
    const earlier = this.thread;
    const thread = (this.thread = new Thread<WatchMethods>('watch', this.backend.settings));
    this.show({ status: 'running', name });
    try {
      await earlier?.dispose();
      this.input = inputOf(await vscode.workspace.openTextDocument(this.uri));
      const input = await this.backend.credentials.grant(this.input);
      stopped.throwIfAborted();
      await thread.call('follow', input, {
        onEvent: (event) => {
          if ('line' in event) log.info(`${name}: ${event.line}`);
          else if ('live' in event) this.show({ status: 'live', name, ...event });
          else this.show({ status: 'running', name, ...event }, { type: 'progress', ...event });
        },
      });
    } catch (error) {
      if (stopped.aborted && !this.view) this.show({ status: 'cancelled', name });
      else this.show({ status: 'failed', name, failures: failuresOf(error, this.uri.fsPath) });
    }
  }
}
