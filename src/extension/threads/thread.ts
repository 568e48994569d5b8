import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { InvalidScenario } from '../../runner/run';
import type { Call, Methods, Reply, Request } from './serve';

type EventOf<Method> = Method extends (request: never, call: Call<infer Event>) => unknown ? Event : never;

export interface CallOptions<Event> {
  /** Rejects the call at once with the signal's reason, however busy the thread is. */
  signal?: AbortSignal;
  onEvent?(event: Event): void;
}

interface Pending {
  resolve(result: unknown): void;
  reject(reason: unknown): void;
  onEvent?(event: unknown): void;
}

/** Typed calls into a worker thread that runs `serve`. It starts on the first call, and again after a crash. */
export class Thread<Api extends Methods> {
  private worker?: Worker;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;

  constructor(
    /** The file of that name in this folder, which the build puts beside the extension's own. */
    private readonly name: 'analysis' | 'lab' | 'watch',
    private readonly workerData?: unknown,
  ) {}

  get started(): boolean {
    return this.worker !== undefined;
  }

  async call<Name extends keyof Api & string>(
    method: Name,
    request: Parameters<Api[Name]>[0],
    { signal, onEvent }: CallOptions<EventOf<Api[Name]>> = {},
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    signal?.throwIfAborted();
    const worker = this.start();
    const id = ++this.lastId;
    const cancel = (): void => {
      worker.postMessage({ id, cancel: true } satisfies Request);
      this.pending.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise<Awaited<ReturnType<Api[Name]>>>((resolve, reject) => {
        this.pending.set(id, { resolve, reject, onEvent });
        worker.postMessage({ id, method, request } satisfies Request);
      });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  private start(): Worker {
    if (this.worker) return this.worker;
    const worker = new Worker(join(__dirname, `extension-${this.name}.js`), { workerData: this.workerData });
    let cause = 'it was stopped';
    worker.on('message', (reply: Reply) => this.receive(reply));
    worker.on('error', ({ message }) => (cause = message));
    worker.on('exit', () => {
      this.worker = undefined;
      const error = new Error(`Driftlab's worker ended: ${cause}. Try again.`);
      for (const { reject } of this.pending.values()) reject(error);
    });
    return (this.worker = worker);
  }

  /** Lets a thread that has been started delete its scratch files, and ends it. */
  async dispose(): Promise<void> {
    if (this.worker) await this.call('dispose', undefined as never);
    await this.worker?.terminate();
  }

  private receive(reply: Reply): void {
    const call = this.pending.get(reply.id);
    if ('event' in reply) return call?.onEvent?.(reply.event);
    if ('result' in reply) return call?.resolve(reply.result);
    const { message, stack, diagnostics } = reply.failure;
    call?.reject(diagnostics ? new InvalidScenario(diagnostics) : Object.assign(new Error(message), { stack }));
  }
}
