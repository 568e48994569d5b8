import { join } from 'node:path';
import { Lab } from '../runner/lab';
import type { Options } from './types';

/** The work is done off the caller's thread, and nothing of it is left running. */
export async function withThreads<T>({ workers }: Options, work: (lab: Lab) => Promise<T>): Promise<T> {
  if (workers !== undefined && (!Number.isInteger(workers) || workers < 1))
    throw new RangeError('"workers" must be a whole number, 1 or more.');
  const lab = new Lab({ workerFile: join(__dirname, 'worker.js'), workers });
  try {
    return await work(lab);
  } finally {
    await lab.dispose();
  }
}
