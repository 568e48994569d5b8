import * as z from 'zod';
import type { Component, Spec } from '../../core/component';
import type { DetectorDefinition } from '../../core/detectors/detector';
import { environmentParams, type EnvironmentDefinition } from '../../core/environments/environment';
import { metricParam, metricsParam, watcherParams } from '../../core/monitor/watcher';
import { error, ProblemError, type Path, type Problem } from '../../core/problem';
import { convertToSteps } from '../../scenario/clock';
import type { ModuleFacts, ModuleKind } from '../../scenario/inspector';
import { parseWith } from '../../scenario/issues';
import { heldToContract } from './contract';
import { UserCode } from './load';

const KINDS: Record<ModuleKind, { define: string; shared: object }> = {
  policy: { define: 'definePolicy', shared: {} },
  detector: { define: 'defineDetector', shared: { ...watcherParams, ...metricParam, ...metricsParam } },
  environment: { define: 'defineEnvironment', shared: environmentParams },
};

type Definition = Component & { create(...args: unknown[]): unknown };

/** A component of the user's own. Its mistakes become problems at `at`, the place in the scenario that names it. */
export class UserModule {
  readonly definition: Definition;
  /** Of the module, and of the scripts that it imports. */
  readonly digest: string;
  private readonly code = new UserCode();

  constructor(
    private readonly file: string,
    private readonly kind: ModuleKind,
    private readonly at: Path,
  ) {
    const exported = this.guarded(() => this.code.load(file), 'module-invalid') as {
      default?: Definition;
    } & Definition;
    const own = exported?.default ?? exported;
    if (typeof own?.create !== 'function' || (kind === 'environment' && !('shape' in own))) {
      throw this.fault(`The module defines no ${kind}. End it with "export default ${KINDS[kind].define}({ … })".`);
    }
    this.digest = this.code.digest;
    const create = (...args: unknown[]): unknown =>
      heldToContract(
        kind,
        this.guarded(() => own.create(...args), 'module-threw'),
        (message) => this.fault(message),
      );
    this.definition = { ...own, params: own.params ?? {}, create };
  }

  /** Parses the module's own parameters, and tells what the scenario layer needs to know of it. */
  inspect(spec: Spec, stepMs: number | undefined): ModuleFacts & { digest: string } {
    const { definition, kind } = this;
    const isOwn = (key: string): boolean => !['type', 'path'].includes(key) && !(key in KINDS[kind].shared);
    const written = Object.fromEntries(Object.entries(spec).filter(([key]) => isOwn(key)));
    return this.guarded(() => {
      const schema = z.strictObject(definition.params);
      const untimed = convertToSteps(schema, written, { stepMs });
      const { value: params, problems } = parseWith(schema, written);
      const whole = { ...spec, ...params };
      const [fault] = [...untimed, ...problems, ...((params && definition.check?.(whole)) ?? [])].filter(isError);
      if (fault !== undefined) throw new ProblemError(fault);
      return {
        params: params!,
        shape: kind === 'environment' ? (definition as unknown as EnvironmentDefinition).shape(whole) : undefined,
        multivariate: (definition as unknown as DetectorDefinition).multivariate,
        digest: this.digest,
      };
    }, 'module-invalid');
  }

  /** The problem that an exception stands for, if it came from this module. */
  problemOf(thrown: unknown, code: string): Problem | undefined {
    const origin = this.code.originOf(thrown);
    const message = (thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : String(thrown)).split('\n')[0];
    return origin && error(code, [...this.at, 'path'], message, { origin });
  }

  private guarded<T>(work: () => T, code: string): T {
    try {
      return work();
    } catch (thrown) {
      if (thrown instanceof ProblemError) throw thrown;
      const problem = this.problemOf(thrown, code);
      throw problem ? new ProblemError(problem) : this.fault(`The module failed: ${String(thrown)}`);
    }
  }

  private fault(message: string): ProblemError {
    return new ProblemError(
      error('module-invalid', [...this.at, 'path'], message, { origin: { file: this.file, line: 1, column: 1 } }),
    );
  }
}

function isError({ severity }: Problem): boolean {
  return severity === 'error';
}
