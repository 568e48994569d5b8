import { constants, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { replyOf } from './executor';
import { performTask, type Task } from './tasks';
import type { ThreadOptions } from './thread-pool';

const port = parentPort!;

// Only Linux gives each thread a priority of its own. Elsewhere this would slow the whole process.
if ((workerData as ThreadOptions).background && process.platform === 'linux')
  setPriority(constants.priority.PRIORITY_LOW);

// What users' modules print must stay out of the JSON on standard output.
Object.defineProperty(process, 'stdout', { get: () => process.stderr });

port.on('message', async (task: Task) => {
  port.postMessage(await replyOf(() => performTask(task, (progress) => port.postMessage({ progress }))));
});
