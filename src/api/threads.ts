import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Executor } from '../runner/executor';
import { Lab } from '../runner/lab';
import { ThreadPool } from '../runner/thread-pool';
import type { Options } from './types';

/** The work is done off the caller's thread, and nothing of it is left running. */
export async function withThreads<T>(
  { workers = availableParallelism() }: Options,
  work: (lab: Lab, executor: Executor) => Promise<T>,
): Promise<T> {
  if (!Number.isInteger(workers) || workers < 1) throw new RangeError('"workers" must be a whole number, 1 or more.');
  const workerFile = join(__dirname, 'worker.js');
  const executor = new ThreadPool(workerFile, workers);
  const lab = new Lab({ workerFile, executor });
  try {
    return await work(lab, executor);
  } finally {
    await lab.dispose();
  }
}
