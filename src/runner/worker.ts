import { parentPort } from 'node:worker_threads';
import { replyOf } from './executor';
import { performTask, type Task } from './tasks';

const port = parentPort!;

port.on('message', (task: Task) => {
  port.postMessage(replyOf(() => performTask(task, (progress) => port.postMessage({ progress }))));
});
