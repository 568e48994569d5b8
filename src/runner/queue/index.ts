// The entry of a bundle of its own, which only the commands that use a queue load.
export { QueueExecutor } from './queue-executor';
export { serveQueue } from './queue-worker';
