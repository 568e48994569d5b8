import { Worker } from 'node:worker_threads';
import { errorOf, RunFailure, type Executor, type Reply, type TaskOptions } from './executor';
import type { ResultOf, Task, TaskKind } from './tasks';

/** The step loop allocates next to nothing, so the usual 48 MB for young objects would only hold garbage. */
const RESOURCES = { maxYoungGenerationSizeMb: 12 };

export interface ThreadOptions {
  /** Give way to other work, such as the editor drawing its charts. */
  background?: boolean;
}

interface Order extends TaskOptions {
  task: Task;
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

interface Thread {
  worker: Worker;
  order?: Order;
}

/** Worker threads, started when needed. A cancelled task's thread is ended, so even an endless loop stops. */
export class ThreadPool implements Executor {
  private readonly threads = new Set<Thread>();
  private waiting: Order[] = [];
  private readonly watched = new WeakSet<AbortSignal>();

  constructor(
    private readonly workerFile: string,
    readonly capacity: number,
    private readonly options: ThreadOptions = {},
  ) {}

  run<Kind extends TaskKind>(task: Task<Kind>, options: TaskOptions = {}): Promise<ResultOf<Kind>> {
    const { signal } = options;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (signal && !this.watched.has(signal)) {
        this.watched.add(signal);
        signal.addEventListener('abort', () => void this.cancel((order) => order.signal === signal, signal.reason));
      }
      const order = { ...options, task, resolve, reject } as Order;
      // Someone is looking at the chart that a window is for.
      if (task.kind === 'window') this.waiting.unshift(order);
      else this.waiting.push(order);
      this.dispatch();
    });
  }

  /** Starts a thread ahead of its first task. */
  warm(): void {
    if (this.threads.size === 0) this.spawn();
  }

  async dispose(): Promise<void> {
    const idle = [...this.threads].filter(({ order }) => order === undefined);
    await Promise.all([
      ...idle.map((thread) => this.end(thread)),
      this.cancel(() => true, new RunFailure('The workers were shut down.')),
    ]);
  }

  private dispatch(): void {
    while (this.waiting.length > 0) {
      const idle = [...this.threads].find(({ order }) => order === undefined);
      if (idle === undefined && this.threads.size >= this.capacity) return;
      const thread = idle ?? this.spawn();
      thread.order = this.waiting.shift()!;
      thread.worker.ref();
      thread.worker.postMessage(thread.order.task);
    }
  }

  private spawn(): Thread {
    const thread: Thread = {
      worker: new Worker(this.workerFile, { execArgv: [], resourceLimits: RESOURCES, workerData: this.options }),
    };
    const crash = (cause: string): void => {
      if (!this.threads.delete(thread)) return;
      thread.order?.reject(new RunFailure(`A worker stopped: ${cause}.`));
      this.dispatch();
    };
    thread.worker
      .on('message', (reply: Reply) => this.receive(thread, reply))
      .on('error', (error: Error) => crash(error.message))
      .on('exit', (code) => crash(`it exited with status ${code}`))
      .unref();
    this.threads.add(thread);
    return thread;
  }

  private receive(thread: Thread, reply: Reply): void {
    const { order } = thread;
    if (order === undefined || !this.threads.has(thread)) return;
    if ('progress' in reply) return order.onProgress?.(reply.progress);
    thread.order = undefined;
    thread.worker.unref();
    this.dispatch();
    if ('result' in reply) order.resolve(reply.result);
    else order.reject(errorOf(reply));
  }

  private async cancel(matches: (order: Order) => boolean, reason: unknown): Promise<void> {
    const busy = [...this.threads].filter(({ order }) => order !== undefined && matches(order));
    for (const order of [...this.waiting.filter(matches), ...busy.map((thread) => thread.order!)]) order.reject(reason);
    this.waiting = this.waiting.filter((order) => !matches(order));
    const ending = busy.map((thread) => this.end(thread));
    this.dispatch();
    await Promise.all(ending);
  }

  private async end(thread: Thread): Promise<void> {
    this.threads.delete(thread);
    await thread.worker.terminate();
  }
}
