import { ProblemError, type Problem } from '../core/problem';
import type { OnProgress, ResultOf, Task, TaskKind } from './tasks';

export interface TaskOptions {
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** Performs tasks somewhere else: on threads, or on other machines. */
export interface Executor {
  /** How many tasks it is worth having under way at once. */
  readonly capacity: number;
  run<Kind extends TaskKind>(task: Task<Kind>, options?: TaskOptions): Promise<ResultOf<Kind>>;
  dispose(): Promise<void>;
}

/** A run could not be finished, through no fault in its scenario. */
export class RunFailure extends Error {}

/** What a worker says of a task. Plain data. */
export type Reply = { progress: number } | { result: unknown } | { problem: Problem } | { bug: string };

export async function replyOf(perform: () => Promise<unknown>): Promise<Reply> {
  try {
    return { result: await perform() };
  } catch (thrown) {
    return thrown instanceof ProblemError
      ? { problem: thrown.problem }
      : { bug: thrown instanceof Error ? thrown.message : String(thrown) };
  }
}

export function errorOf(reply: { problem: Problem } | { bug: string }): Error {
  return 'problem' in reply ? new ProblemError(reply.problem) : new RunFailure(reply.bug);
}
