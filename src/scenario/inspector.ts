import { definitionOf, type Spec } from '../core/component';
import type { EnvironmentShape } from '../core/environments/environment';
import { dataSources } from '../sources';
import type { Access, DataShape } from '../sources/source';
import type { Clock } from './clock';

export interface DataFacts extends DataShape, Clock {
  /** Absent when only the start of the data was read; its columns may then lack series too. */
  rows?: number;
}

/** Answers what a scenario's text cannot. Mistakes are thrown as `ProblemError`, with paths relative to the part. */
export interface Inspector {
  data(spec: Spec): Promise<DataFacts>;
  /** Checks a user's module, and returns its shape where it is an environment and may be run. */
  module(spec: Spec, kind: ModuleKind): Promise<EnvironmentShape | undefined>;
}

export type ModuleKind = 'environment' | 'policy' | 'detector';

/** For checking while typing: it reads only the start of a file, makes no request and runs no code. */
export function quickInspector(access: Access, checkFile: (path: string) => void): Inspector {
  return {
    async data(spec) {
      const shape = await definitionOf(dataSources, spec).peek(spec, access);
      return { ...shape, rowAt: shape.hasTime ? () => 0 : undefined };
    },
    async module(spec) {
      checkFile(spec.path as string);
      return undefined;
    },
  };
}
