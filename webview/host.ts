import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { HostMessage, PanelState, SavedPanel, ViewMessage } from '../src/protocol';
import type { Trace } from '../src/results/series';
import type { Choices } from './choices';

export type TraceRequest = Omit<Extract<ViewMessage, { type: 'trace' }>, 'type' | 'id'>;

/** The editor, as the page sees it. A report has none. */
export class Host {
  private readonly api = acquireVsCodeApi<SavedPanel & { choices?: Choices }>();
  private readonly waiting = new Map<number, { resolve(trace: Trace): void; reject(error: Error): void }>();
  private lastId = 0;
  private state?: PanelState;
  private key?: string;

  constructor(private readonly onState: (state: PanelState, key?: string) => void) {
    window.addEventListener('message', ({ data }: MessageEvent<HostMessage>) => this.receive(data));
  }

  post(message: ViewMessage): void {
    this.api.postMessage(message);
  }

  trace(request: TraceRequest): Promise<Trace> {
    const id = ++this.lastId;
    this.post({ type: 'trace', id, ...request });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  /** What the user had chosen in what is on show, before the page was last hidden or reloaded. */
  get choices(): Choices {
    return this.api.getState()?.choices ?? {};
  }

  set choices(choices: Choices) {
    this.api.setState({ key: this.key, choices });
  }

  private receive(message: HostMessage): void {
    switch (message.type) {
      case 'state':
        setTimeout(() => this.post({ type: 'shown' }));
        this.key = message.key;
        if (this.api.getState()?.key !== this.key) this.choices = {};
        return this.show(message.state);
      case 'progress':
        if (this.state?.status === 'running') this.show({ ...this.state, progress: message.progress });
        return;
      case 'trace':
        this.waiting.get(message.id)?.resolve(message.trace);
        return void this.waiting.delete(message.id);
      case 'trace-failed':
        this.waiting.get(message.id)?.reject(new Error(message.message));
        return void this.waiting.delete(message.id);
    }
  }

  private show(state: PanelState): void {
    this.state = state;
    this.onState(state, this.key);
  }
}

export const HostContext = createContext<Host | undefined>(undefined);

export function useHost(): Host | undefined {
  return useContext(HostContext);
}
