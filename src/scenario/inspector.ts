import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { error, ProblemError } from '../core/problem';
import { definitionOf, type Spec } from '../core/component';
import type { EnvironmentShape } from '../core/environments/environment';
import { dataSources } from '../sources';
import type { Access, DataShape } from '../sources/source';
import { rowFinder, type Clock } from './clock';

export interface DataFacts extends DataShape, Clock {
  /** Absent when only the start of the data was read; its columns may then lack series too. */
  rows?: number;
}

/** Answers what a scenario's text cannot. Mistakes are thrown as `ProblemError`, with paths relative to the part. */
export interface Inspector {
  data(spec: Spec): Promise<DataFacts>;
  /** Checks a user's module. It tells nothing when the module may not be run yet. */
  module(spec: Spec, kind: ModuleKind, stepMs?: number): Promise<ModuleFacts | undefined>;
}

export interface ModuleFacts {
  /** Its own parameters, with their defaults. */
  params: object;
  shape?: EnvironmentShape;
  multivariate?: boolean;
}

export type ModuleKind = 'environment' | 'policy' | 'detector';

/** For checking while typing: it reads only the start of a large file, makes no request and runs no code. */
export function quickInspector(access: Access): Inspector {
  return {
    async data(spec) {
      const { times, ...shape } = await definitionOf(dataSources, spec).peek(spec, access);
      const rowAt = rowFinder(times?.length ?? 0, (row) => times![row]);
      return { ...shape, rows: times?.length, rowAt: shape.hasTime ? rowAt : undefined };
    },
    async module(spec) {
      moduleFile(spec, access);
      return undefined;
    },
  };
}

/** The absolute path of a module that exists and may be run. */
export function moduleFile({ path }: Spec, { folder, confinedTo }: Access): string {
  const refuse = (code: string, message: string): ProblemError => new ProblemError(error(code, ['path'], message));
  if (confinedTo !== undefined)
    throw refuse('needs-trust', 'A module runs its own code. Trust the workspace to use it.');
  const file = resolve(folder, path as string);
  if (existsSync(file) && statSync(file).isFile()) return file;
  throw refuse('missing-file', `The module "${path as string}" does not exist (looked for ${file}). Correct the path.`);
}
