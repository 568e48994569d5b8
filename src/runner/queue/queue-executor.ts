import { Queue } from 'bullmq';
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { errorOf, Executor, TaskOptions } from '../executor';
import type { ResultOf, Task, TaskKind } from '../tasks';
import { withoutPassword, type QueueAddress } from './address';
import { briefly, connect, type Redis } from './redis';
import {
  BEAT_MS,
  decode,
  encode,
  isPortable,
  keysOfRun,
  PREFIX,
  queueName,
  roster,
  SILENCE_MS,
  type Answer,
  type Order,
} from './wire';

/** Time for workers that were started along with the run to show up. */
const FIRST_WORKER_MS = 3000;
/** How long a run goes on without Redis, or without any worker. */
const PATIENCE_MS = 15_000;
const MOST_SENDINGS = 3;

export interface QueueSettings {
  address: QueueAddress;
  /** Only workers of the same build give the same bytes. */
  build: string;
  /** Takes the tasks that need this machine's files. */
  local: Executor;
  /** The caller's own, since it would not know this bundle's copies of the error classes. */
  errorOf: typeof errorOf;
  log(line: string): void;
}

interface Sent extends TaskOptions {
  task: Task;
  sendings: number;
  /** When its job was first found missing. Its answer may still be on the way. */
  missingSinceMs?: number;
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

/** Sends tasks to the workers on a Redis server. A task is a pure function, so one that is lost is just sent again. */
export class QueueExecutor implements Executor {
  private readonly runId = randomUUID();
  private readonly keys = keysOfRun(this.runId);
  private readonly queue: Queue<Order>;
  private readonly sent = new Map<string, Sent>();
  private readonly watched = new WeakSet<AbortSignal>();
  private readonly said = new Set<string>();
  private readonly tidying: Promise<unknown>[] = [];
  private readonly stop = new AbortController();
  private count = 0;
  private threads = 0;
  private otherBuilds: string[] = [];
  private lastWorkerMs = 0;

  private constructor(
    private readonly settings: QueueSettings,
    private readonly redis: Redis,
    /** A connection of its own, since waiting for an answer blocks it. */
    private readonly listener: Redis,
  ) {
    this.queue = new Queue(queueName(settings.build), {
      connection: redis,
      prefix: PREFIX,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    });
    this.queue.on('error', () => {});
  }

  /** Throws unless there is a server, and a worker of this build on it. */
  static async open(settings: QueueSettings): Promise<QueueExecutor> {
    const redis = await connect(settings.address);
    const listener = redis.duplicate() as Redis;
    const executor = new QueueExecutor(
      settings,
      redis,
      listener.on('error', () => {}),
    );
    const deadline = performance.now() + FIRST_WORKER_MS;
    try {
      while ((await executor.beat()) === 0) {
        if (performance.now() > deadline) throw executor.noWorkers();
        await setTimeout(BEAT_MS / 2);
      }
    } catch (thrown) {
      await executor.dispose();
      throw thrown;
    }
    void executor.repeat(() => executor.hear());
    void executor.repeat(() => executor.supervise());
    return executor;
  }

  get capacity(): number {
    return Math.max(this.threads, this.settings.local.capacity);
  }

  run<Kind extends TaskKind>(task: Task<Kind>, options: TaskOptions = {}): Promise<ResultOf<Kind>> {
    if (!isPortable(task)) {
      this.sayOnce('Real data and your own modules stay on this machine, so the work that needs them is done here.');
      return this.settings.local.run(task, options);
    }
    const { signal } = options;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      this.stop.signal.throwIfAborted();
      if (signal && !this.watched.has(signal)) {
        this.watched.add(signal);
        signal.addEventListener('abort', () => this.takeBack((sent) => sent.signal === signal, signal.reason));
      }
      const id = `${this.runId}-${this.count++}`;
      this.sent.set(id, { ...options, task, sendings: 0, resolve, reject } as Sent);
      this.send(id);
    });
  }

  async dispose(): Promise<void> {
    const { redis, listener, keys } = this;
    this.fail(new Error('The queue was shut down.'));
    listener.disconnect();
    const tidied = Promise.allSettled([...this.tidying, redis.del(keys.lease, keys.answers)]);
    await Promise.all([briefly(tidied.then(() => this.queue.close())), this.settings.local.dispose()]);
    redis.disconnect();
  }

  private send(id: string): void {
    const sent = this.sent.get(id)!;
    sent.missingSinceMs = undefined;
    if (++sent.sendings > MOST_SENDINGS) {
      return this.fail(new Error(`A task was lost ${MOST_SENDINGS} times. Look at the workers’ memory and output.`));
    }
    const order = { run: this.runId, task: encode(sent.task) };
    this.queue.add('task', order, { jobId: id }).catch((thrown: Error) => this.fail(this.refusal(thrown)));
  }

  private async hear(): Promise<void> {
    const popped = await this.listener.blpop(this.keys.answers, 0);
    const { id, reply } = decode<Answer>(popped![1]);
    const sent = this.sent.get(id);
    // A worker that was taken for dead may answer after all.
    if (sent === undefined) return;
    if ('progress' in reply) return sent.onProgress?.(reply.progress);
    this.sent.delete(id);
    if ('result' in reply) sent.resolve(reply.result);
    else sent.reject(this.settings.errorOf(reply));
  }

  /** Renews the lease, and counts the threads at work. */
  private async beat(): Promise<number> {
    const { redis, settings } = this;
    const lost = new Error(`Lost Redis at ${settings.address.label}. Check that it is running, and run again.`);
    const deadline = new AbortController();
    const silence = setTimeout(PATIENCE_MS, undefined, { signal: deadline.signal, ref: false });
    const [members] = await Promise.race([
      Promise.all([roster(redis), redis.set(this.keys.lease, 1, { PX: PATIENCE_MS + SILENCE_MS })]).catch(
        (thrown: Error) => Promise.reject(this.refusal(thrown)),
      ),
      silence.then(() => Promise.reject(lost)),
    ]).finally(() => deadline.abort());
    this.threads = members.reduce((sum, { build, threads }) => sum + (build === settings.build ? threads : 0), 0);
    this.otherBuilds = [...new Set(members.map(({ build }) => build))].filter((build) => build !== settings.build);
    if (this.threads === 0) return 0;
    this.lastWorkerMs = performance.now();
    for (const build of this.otherBuilds) this.sayOnce(`A worker of ${build} is refused: this is ${settings.build}.`);
    return this.threads;
  }

  private async supervise(): Promise<void> {
    await setTimeout(BEAT_MS, undefined, { signal: this.stop.signal });
    await this.beat();
    if (this.sent.size === 0) return;
    if (performance.now() - this.lastWorkerMs > PATIENCE_MS) throw this.noWorkers();
    // BullMQ hands on the job of a dead worker once. One that it gives up on, or that Redis forgets, is found here.
    const checks = [...this.sent].map(async ([id, sent]) => {
      if (await this.redis.exists(this.queue.toKey(id))) return;
      sent.missingSinceMs ??= performance.now();
      if (this.sent.has(id) && performance.now() - sent.missingSinceMs > SILENCE_MS) this.send(id);
    });
    await briefly(Promise.all(checks));
  }

  private async repeat(work: () => Promise<void>): Promise<void> {
    while (!this.stop.signal.aborted) await work().catch((thrown: unknown) => this.fail(thrown));
  }

  private fail(reason: unknown): void {
    this.stop.abort(reason);
    this.takeBack(() => true, this.stop.signal.reason);
  }

  /** A worker stops a task when it finds its job gone. */
  private takeBack(matches: (sent: Sent) => boolean, reason: unknown): void {
    for (const [id, sent] of this.sent) {
      if (!matches(sent)) continue;
      this.sent.delete(id);
      sent.reject(reason);
      this.tidying.push(briefly(this.remove(id)));
    }
  }

  /** BullMQ removes no job that is locked, and a worker may take it at any moment. */
  private async remove(id: string): Promise<void> {
    while ((await this.queue.remove(id)) === 0) await this.redis.del(`${this.queue.toKey(id)}:lock`);
  }

  private noWorkers(): Error {
    const { address, build } = this.settings;
    const refused = this.otherBuilds.join(' and ');
    return new Error(
      refused === ''
        ? `There are no workers on ${address.label}. Start one with "driftlab worker --queue URL", or leave out --queue.`
        : `The workers on ${address.label} are refused: they are of another version, ${refused}, and this is ${build}. Install the same on each machine.`,
    );
  }

  private refusal({ message }: Error): Error {
    const { address } = this.settings;
    return new Error(`Redis at ${address.label} refused a command: ${withoutPassword(message, address)}`);
  }

  private sayOnce(line: string): void {
    if (this.said.size < this.said.add(line).size) this.settings.log(line);
  }
}
