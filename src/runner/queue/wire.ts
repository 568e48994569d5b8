import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import type { Reply } from '../executor';
import type { Task } from '../tasks';
import type { Redis } from './redis';

export const PREFIX = 'driftlab';
/** How often each side shows that it is alive, and looks for the other. */
export const BEAT_MS = 500;
/** A run or a worker that has been silent this long is gone. */
export const SILENCE_MS = 6000;

/** What a job holds. */
export interface Order {
  run: string;
  task: string;
}

/** What a worker sends back. */
export interface Answer {
  id: string;
  reply: Reply;
}

/** Each build has a queue of its own, so a worker never sees the jobs of another. */
export function queueName(build: string): string {
  return `tasks-${createHash('sha1').update(build).digest('hex').slice(0, 16)}`;
}

/** `lease` exists for as long as the run wants its answers. */
export function keysOfRun(run: string): { lease: string; answers: string } {
  return { lease: `${PREFIX}:run:${run}`, answers: `${PREFIX}:answers:${run}` };
}

/** As between threads, so that every bit of a result survives. Both ends are of one build, and nothing is kept. */
export function encode(value: Task | Answer): string {
  return serialize(value).toString('base64');
}

export function decode<T extends Task | Answer>(text: string): T {
  return deserialize(Buffer.from(text, 'base64')) as T;
}

/** Whether a task needs no file: no real data, and none of the user's code. Only such a one goes to a worker. */
export function isPortable(task: Task): boolean {
  return task.kind !== 'module' && 'job' in task && task.job.spool === undefined && task.job.modules === undefined;
}

const ROSTER = `${PREFIX}:workers`;

export interface Member {
  build: string;
  threads: number;
}

/** The server's own clock, since those of the machines may differ. */
async function nowMs(redis: Redis): Promise<number> {
  const [seconds, micros] = await redis.time();
  return 1000 * Number(seconds) + Number(micros) / 1000;
}

export async function signIn(redis: Redis, id: string, member: Member): Promise<void> {
  await redis.hset(ROSTER, { [id]: JSON.stringify({ ...member, seenMs: await nowMs(redis) }) });
}

export async function signOut(redis: Redis, id: string): Promise<void> {
  await redis.hdel(ROSTER, id);
}

/** The workers that are alive, of every build. */
export async function roster(redis: Redis): Promise<Member[]> {
  const [entries, now] = await Promise.all([redis.hgetall(ROSTER), nowMs(redis)]);
  const alive: Member[] = [];
  for (const [id, text] of Object.entries(entries)) {
    const member = JSON.parse(text) as Member & { seenMs: number };
    if (now - member.seenMs < SILENCE_MS) alive.push(member);
    else await signOut(redis, id);
  }
  return alive;
}
