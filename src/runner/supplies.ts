import type { Supplies } from '../core/engine/experiment';
import { ProblemError } from '../core/problem';
import { openTable } from '../sources/spool';
import type { UserModule } from './modules/user-module';
import type { Job } from './job';

export interface OpenSupplies extends Supplies {
  /** What to throw for an exception from a simulation: a located problem, where a user's module caused it. */
  blame(thrown: unknown): unknown;
  /** Whether a module on disk is no longer the one that the job was made with. */
  stale: boolean;
  close(): void;
}

const loadedOnThread = new Map<string, UserModule>();

/** Opens a job's data and loads its modules, on this thread. Those in `loaded` are not read again. */
export async function suppliesFor({ spool, modules = {} }: Job, loaded = loadedOnThread): Promise<OpenSupplies> {
  const used = new Map<string, UserModule>();
  for (const [path, { file, kind, at, digest }] of Object.entries(modules)) {
    const key = JSON.stringify([file, at]);
    // The loader is large, and most runs never need it.
    const { UserModule } = await import('./modules/user-module');
    if (loaded.get(key)?.digest !== digest) loaded.set(key, new UserModule(file, kind, at));
    used.set(path, loaded.get(key)!);
  }
  const table = spool && openTable(spool);
  return {
    table,
    stale: [...used].some(([path, { digest }]) => digest !== modules[path].digest),
    module: ({ path }) => used.get(path as string)!.definition,
    blame(thrown) {
      if (thrown instanceof ProblemError) return thrown;
      const problem = [...used.values()].map((module) => module.problemOf(thrown, 'module-threw')).find(Boolean);
      return problem ? new ProblemError(problem) : thrown;
    },
    close: () => table?.close(),
  };
}
