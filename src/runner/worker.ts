import { parentPort } from 'node:worker_threads';
import { replyOf } from './executor';
import { performTask, type Task } from './tasks';

const port = parentPort!;

// What users' modules print must stay out of the JSON on standard output.
Object.defineProperty(process, 'stdout', { get: () => process.stderr });

port.on('message', async (task: Task) => {
  port.postMessage(await replyOf(() => performTask(task, (progress) => port.postMessage({ progress }))));
});
