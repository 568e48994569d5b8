import { Worker, type Job } from 'bullmq';
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Reply, TaskOptions } from '../executor';
import type { Task } from '../tasks';
import type { QueueAddress } from './address';
import { briefly, connect } from './redis';
import {
  BEAT_MS,
  decode,
  encode,
  isPortable,
  keysOfRun,
  PREFIX,
  queueName,
  signIn,
  signOut,
  SILENCE_MS,
  type Order,
} from './wire';

/** In one step, so that no answer is left behind by a run that has just ended. */
const ANSWER = `
  if redis.call('exists', KEYS[1]) == 1 then
    redis.call('rpush', KEYS[2], ARGV[1])
    redis.call('pexpire', KEYS[2], ARGV[2])
  end`;
const ANSWERS_KEPT_MS = 60_000;

export interface WorkerSettings {
  address: QueueAddress;
  build: string;
  threads: number;
  perform(task: Task, options: TaskOptions): Promise<Reply>;
  log(line: string): void;
  signal: AbortSignal;
}

/** Performs the tasks of this build's queue until `signal` aborts. Those under way then go to another worker. */
export async function serveQueue({ address, build, threads, perform, log, signal }: WorkerSettings): Promise<void> {
  const redis = await connect(address);
  const id = randomUUID();

  const work = async (job: Job<Order>): Promise<void> => {
    const { lease, answers } = keysOfRun(job.data.run);
    const answer = (reply: Reply): Promise<unknown> =>
      redis.eval(ANSWER, 2, lease, answers, encode({ id: job.id!, reply }), ANSWERS_KEPT_MS);
    const isWanted = async (): Promise<boolean> => (await redis.exists(lease, worker.toKey(job.id!))) === 2;
    if (!(await isWanted())) return;
    const task = decode<Task>(job.data.task);
    if (!isPortable(task)) return void (await answer({ bug: 'A worker reads no file, and runs no module.' }));

    const unwanted = new AbortController();
    let progress = 0;
    const keepInTouch = async (): Promise<unknown> => ((await isWanted()) ? answer({ progress }) : unwanted.abort());
    const timer = setInterval(() => void keepInTouch().catch(() => {}), BEAT_MS);
    const reply = await perform(task, { signal: unwanted.signal, onProgress: (share) => (progress = share) });
    clearInterval(timer);
    if (!unwanted.signal.aborted && !signal.aborted) await answer(reply);
  };

  const worker: Worker<Order> = new Worker(queueName(build), work, {
    connection: redis,
    prefix: PREFIX,
    concurrency: threads,
    // Tasks run on other threads, so this one is always free to renew a short lock.
    lockDuration: SILENCE_MS,
    stalledInterval: SILENCE_MS / 4,
  });
  // A job that its run took back cannot be finished, and that is no fault. The run resends any that is lost.
  worker.on('error', () => {});

  let connected = true;
  redis.on('close', () => {
    if (connected && !signal.aborted) log(`Lost ${address.label}. Trying again.`);
    connected = false;
  });
  redis.on('ready', () => {
    if (!connected) log(`Back on ${address.label}.`);
    connected = true;
  });
  try {
    await signIn(redis, id, { build, threads });
    log(`Working for ${address.label} on ${threads} ${threads === 1 ? 'thread' : 'threads'}, as ${build}.`);
    while (await setTimeout(BEAT_MS, true, { signal }).catch(() => false)) {
      if (connected) await briefly(signIn(redis, id, { build, threads }));
    }
  } finally {
    await briefly(Promise.all([signOut(redis, id), worker.close(true)]));
    redis.disconnect();
  }
}
