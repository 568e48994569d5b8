// Loaded into a measured command, to report what the whole process used.
import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const usage = () => ({ seconds: process.uptime(), megabytes: process.resourceUsage().maxRSS / 1024 });
if (isMainThread) process.on('exit', () => writeSync(3, JSON.stringify(usage())));
