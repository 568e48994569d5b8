import { basename } from 'node:path';
import { definitionOf, type Spec } from '../core/component';
import { DAY_MS } from '../core/duration';
import { error, ProblemError, under, type Path, type Problem } from '../core/problem';
import { copyState } from '../core/state';
import { InvalidScenario, type ScenarioInput } from '../runner/run';
import { factsOf } from '../runner/spools';
import type { Job } from '../runner/job';
import { performTask, type ResultOf } from '../runner/tasks';
import { ScenarioDocument } from '../scenario/document';
import { expandGrid } from '../scenario/grid';
import { moduleFile, type DataFacts, type Inspector } from '../scenario/inspector';
import { parseWith } from '../scenario/issues';
import type { PlannedVariant } from '../scenario/plan';
import { modulesOf, planVariant } from '../scenario/plan-variant';
import { scenarioSchema } from '../scenario/schema';
import type { Tree } from '../scenario/tree';
import { alertTargets } from '../sources/alerts';
import type { Spool } from '../sources/source';
import type { Target } from './outbox';
import { digest } from './saved';

const DEFAULT_BUDGET_MS = 30 * DAY_MS;
const NOT_READ_YET = error('not-read-yet', [], 'The data has not been read yet.');

/** A scenario as a watch reads it: as written, with no variants, and on real data with nothing injected. */
export class WatchedScenario {
  readonly name: string;
  readonly isReal: boolean;
  private readonly document: ScenarioDocument;
  private readonly written: Tree;
  /** By `path`. */
  private readonly modules = new Map<unknown, { file: string; digest: string }>();

  constructor(readonly input: ScenarioInput) {
    this.document = new ScenarioDocument(input.text);
    if (this.document.value === undefined) throw new InvalidScenario(this.document.syntaxErrors);
    const { variants, sweep, expect, ...written } = this.document.value;
    const { drift, steps, ...uninjected } = written;
    this.isReal = Boolean(written.data);
    this.written = this.isReal ? uninjected : written;
    this.name = String(written.name ?? basename(input.file).replace(/(\.drift)?\.ya?ml$/, ''));
  }

  /** Checks all that can be checked before the data is read, and says how to read it. */
  async dataSpec(): Promise<Spec> {
    let data: Spec | undefined;
    await this.planWith((spec) => {
      data = spec;
      throw new ProblemError(NOT_READ_YET);
    });
    return data!;
  }

  /** @param rows All rows so far, on real data. */
  async plan(rows?: Spool): Promise<{ job: Job; budgets: PlannedVariant['budgets'] }> {
    const { experiment, budgets } = (await this.planWith(async () => withFuture(rows!)))!;
    const modules = modulesOf(experiment).map(([at, spec, kind]) => [
      spec.path,
      { ...this.modules.get(spec.path), kind, at },
    ]);
    return { job: { experiment, modules: Object.fromEntries(modules) }, budgets };
  }

  /** Call it after `dataSpec`, which checks them. */
  targets(): Target[] {
    const { access } = this.input;
    const alerts: Spec[] = parseWith(scenarioSchema.shape.alerts, this.written.alerts ?? undefined).value!;
    return alerts.map((spec, index) => {
      const { href, origin } = new URL(spec.url as string);
      try {
        if (access.confinedTo)
          throw new ProblemError(error('needs-trust', [], 'Trust the workspace to let it send alerts.'));
        const request = definitionOf(alertTargets, spec).connect(spec, access);
        return { id: digest([spec.type, href]), name: `${spec.type} at ${origin}`, request };
      } catch (cause) {
        throw this.located(cause, ['alerts', index]);
      }
    });
  }

  /** A `ProblemError` in the part at `path` as the shells show it; anything else as it is. */
  located(cause: unknown, path: Path = []): unknown {
    return cause instanceof ProblemError ? this.invalid(under(path, [cause.problem])) : cause;
  }

  private invalid(problems: readonly Problem[]): InvalidScenario {
    return new InvalidScenario(problems.map((problem) => this.document.locate(problem)));
  }

  private async planWith(data: Inspector['data']): Promise<PlannedVariant | undefined> {
    const [cell] = expandGrid(copyState(this.written)).cells;
    const inspector: Inspector = {
      data,
      module: async (spec, moduleKind, stepMs) => {
        const file = moduleFile(spec, this.input.access);
        const facts = (await performTask({ kind: 'module', file, moduleKind, spec, stepMs })) as ResultOf<'module'>;
        this.modules.set(spec.path, { file, digest: facts.digest });
        return facts;
      },
    };
    const { variant, problems } = await planVariant(cell, inspector, { defaultBudgetMs: DEFAULT_BUDGET_MS });
    const errors = problems.filter(({ severity, code }) => severity === 'error' && code !== NOT_READ_YET.code);
    if (errors.length > 0) throw this.invalid(errors);
    return variant;
  }
}

/** Times past the newest row become the steps that they will be, so that a planned sale can be excluded. */
function withFuture(rows: Spool): DataFacts {
  const facts = factsOf(rows);
  const { rowAt, stepMs } = facts;
  if (!rowAt || !stepMs) return facts;
  const newest = Date.parse(rows.report.to!);
  const ahead = (ms: number, end: boolean): number =>
    rows.rows - 1 + (end ? Math.floor : Math.ceil)((ms - newest) / stepMs);
  return { ...facts, rowAt: (ms, end) => (ms > newest ? ahead(ms, end) : rowAt(ms, end)) };
}
