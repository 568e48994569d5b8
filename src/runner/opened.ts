import { resolve } from 'node:path';
import { error, ProblemError, unknownName, type Problem } from '../core/problem';
import { analyseWith } from '../scenario/analyse';
import type { Diagnostic } from '../scenario/diagnostic';
import { ScenarioDocument } from '../scenario/document';
import { asWritten } from '../scenario/grid';
import { moduleFile, type Inspector } from '../scenario/inspector';
import type { Plan, PlannedVariant } from '../scenario/plan';
import { modulesOf, type PlanOptions } from '../scenario/plan-variant';
import type { Executor } from './executor';
import { InvalidScenario, type ScenarioInput } from './run';
import { factsOf, Spools, type SpoolStore } from './spools';
import type { Job } from './job';

/** A scenario that has been checked against its data, which it holds until it is disposed of. */
export class OpenedScenario {
  private constructor(
    readonly input: ScenarioInput,
    readonly plan: Plan,
    readonly warnings: Diagnostic[],
    private readonly spools: SpoolStore,
    /** Of each module, by its `path`. */
    private readonly digests: Map<string, string>,
  ) {}

  static async open(
    input: ScenarioInput,
    options: PlanOptions & { signal?: AbortSignal; executor?: Executor; spools?: SpoolStore } = {},
  ): Promise<OpenedScenario> {
    const { spools = new Spools(input.access) } = options;
    const digests = new Map<string, string>();
    const inspector: Inspector = {
      async data(spec) {
        const spool = await spools.load(spec, options.signal);
        if (spool.rows === 0)
          throw new ProblemError(error('no-data', [], 'The data has no rows. Check its source and its range of time.'));
        return factsOf(spool);
      },
      async module(spec, moduleKind, stepMs) {
        const task = { kind: 'module', file: moduleFile(spec, input.access), moduleKind, spec, stepMs } as const;
        const facts = await options.executor?.run(task, { signal: options.signal });
        if (facts) digests.set(spec.path as string, facts.digest);
        return facts;
      },
    };
    try {
      const { plan, diagnostics } = await analyseWith(input.text, inspector, options);
      if (plan === undefined) throw new InvalidScenario(diagnostics);
      return new OpenedScenario(input, plan, diagnostics, spools, digests);
    } catch (thrown) {
      spools.dispose();
      throw thrown;
    }
  }

  /** All of the variants, or those of one name. */
  variants(name?: string): PlannedVariant[] {
    const chosen = this.plan.variants.filter((variant) => name === undefined || variant.name === name);
    if (chosen.length > 0) return chosen;
    const names = [...new Set(this.plan.variants.map((variant) => variant.name))];
    throw new InvalidScenario(
      this.locate([{ ...unknownName('variant', name!, names, ['variants'], true), fix: undefined }]),
    );
  }

  jobOf({ experiment }: PlannedVariant): Job {
    const modules = modulesOf(experiment).map(([at, spec, kind]) => {
      const path = spec.path as string;
      return [
        path,
        { file: resolve(this.input.access.folder, path), kind, at, digest: this.digests.get(path)! },
      ] as const;
    });
    const spool = experiment.data && this.spools.of(experiment.data);
    return { experiment, spool, modules: modules.length > 0 ? Object.fromEntries(modules) : undefined };
  }

  locate(problems: readonly Problem[], variant?: PlannedVariant): Diagnostic[] {
    if (problems.length === 0) return [];
    const document = new ScenarioDocument(this.input.text);
    return problems.map((problem) => {
      const { inOverride, ...written } = asWritten(problem, variant?.overrides ?? []);
      return document.locate(written);
    });
  }

  dispose(): void {
    this.spools.dispose();
  }
}
