import type { Command } from 'commander';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { version } from '../../../package.json';
import { digestOfBuild } from '../../runner/cache';
import { errorOf, replyOf, type Executor } from '../../runner/executor';
import type * as Queues from '../../runner/queue';
import { queueAddress, type QueueAddress } from '../../runner/queue/address';
import { ThreadPool } from '../../runner/thread-pool';
import { positiveInteger, UsageError, WORKER_FILE } from '../shell';
import { printable } from '../table';

export function addWorker(program: Command): void {
  program
    .command('worker')
    .description('do the work of "run --queue" for other machines, until stopped')
    .argument('[url]', 'the same as --queue')
    .option('--queue <url>', 'the Redis server, as redis://host:6379')
    .option('--workers <n>', 'threads to use (default: one for each core)', positiveInteger)
    .action((url: string | undefined, options: { queue?: string; workers?: number }) =>
      work(options.queue ?? url ?? '', options.workers),
    );
}

/** For `run --queue`. `threads` of this machine do what may not leave it. */
export function queueExecutor(url: string, threads = availableParallelism()): Promise<Executor> {
  const settings = { address: addressOf(url), build: build(), local: new ThreadPool(WORKER_FILE, threads) };
  return queues().QueueExecutor.open({ ...settings, errorOf, log });
}

async function work(url: string, threads = availableParallelism()): Promise<void> {
  const address = addressOf(url);
  const pool = new ThreadPool(WORKER_FILE, threads);
  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort()).once('SIGTERM', () => stop.abort());
  await queues()
    .serveQueue({
      address,
      build: build(),
      threads,
      perform: (task, options) => replyOf(() => pool.run(task, options)),
      log,
      signal: stop.signal,
    })
    .finally(() => pool.dispose());
}

function queues(): typeof Queues {
  return createRequire(WORKER_FILE)('./queue.js') as typeof Queues;
}

/** What is given is never repeated, since it may hold a password. */
function addressOf(url: string): QueueAddress {
  const address = queueAddress(url, process.env.DRIFTLAB_QUEUE_PASSWORD);
  if (address !== undefined) return address;
  throw new UsageError(
    'driftlab: --queue needs an address such as redis://host:6379 or rediss://user:password@host:6380/0. Percent-encode any of / ? # % in a password.',
  );
}

/** All that the bytes of a result depend on. Node's own mathematics may round otherwise in another major version. */
function build(): string {
  const code = digestOfBuild(WORKER_FILE).slice(0, 8);
  return `Driftlab ${version} (build ${code}, Node ${parseInt(process.versions.node)})`;
}

function log(line: string): void {
  console.error(printable(line));
}
