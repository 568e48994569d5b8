import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { ProblemError } from '../core/problem';
import type { Trace } from '../results/series';
import type { PlannedVariant } from '../scenario/plan';
import type { PlanOptions } from '../scenario/plan-variant';
import type { Access } from '../sources/source';
import { digestOfBuild, digestOfFiles, DiskCache, Recent } from './cache';
import { calibrationWork, Calibrator, type Session } from './calibrator';
import { DrillDown } from './drill-down';
import type { Executor } from './executor';
import { inOrder } from './in-order';
import { Meter } from './meter';
import { OpenedScenario } from './opened';
import { prepare, withSurvey, type Prepared } from './prepare';
import { InvalidScenario, type Run, type RunOptions, type ScenarioInput, type TraceRequest } from './run';
import { failedExpectations, publicOutcomes, viewOf } from './run-view';
import { scanInput } from './scan';
import type { Job } from './job';
import { ThreadPool, type ThreadOptions } from './thread-pool';
import { writeThresholds, type Calibrated } from './threshold-writing';
import { VariantRun, type Memory } from './variant-run';

const PARTIAL_EVERY_MS = 500;
const KEPT = { resultBytes: 64e6, scenarios: 6, replicates: 16 };

export interface LabOptions extends ThreadOptions {
  /** The built worker script. */
  workerFile: string;
  /** By default, one for each core. */
  workers?: number;
  /** Where calibrations outlast the process. */
  cacheFolder?: string;
  /** Takes the place of the worker threads. */
  executor?: Executor;
}

/** A scenario that has been run, kept for drill-down. */
interface Kept {
  opened: OpenedScenario;
  runs: VariantRun[];
  drillDowns: Recent<DrillDown>;
}

/** The services behind the CLI and the editor. */
export class Lab {
  readonly executor: Executor;
  private readonly memory: Memory;
  private readonly open = new Set<OpenedScenario>();
  private readonly kept = new Recent<Kept>(KEPT.scenarios, ({ opened }) => this.close(opened));

  constructor({ workerFile, workers = availableParallelism(), cacheFolder, executor, background }: LabOptions) {
    this.executor = executor ?? new ThreadPool(workerFile, workers, { background });
    const calibrator = new Calibrator(
      cacheFolder === undefined ? undefined : { cache: new DiskCache(cacheFolder), build: digestOfBuild(workerFile) },
    );
    this.memory = { calibrator, sets: new Recent(KEPT.resultBytes) };
  }

  /** Throws `InvalidScenario`, `RunFailure`, or the signal's reason. */
  async run(input: ScenarioInput, options: RunOptions = {}): Promise<Run> {
    options.onProgress?.({ phase: 'reading', fraction: 0 });
    this.warm();
    const opened = await this.openScenario(input, options.signal);
    try {
      const runs = await this.within(options, opened, (session) => this.runVariants(opened, options, session));
      this.kept.set(keyOfInput(input), { opened, runs, drillDowns: new Recent(KEPT.replicates) });
      return finishedRun(opened, runs);
    } catch (thrown) {
      this.close(opened);
      throw thrown;
    }
  }

  /** Loads a worker ahead of its first task. */
  warm(): void {
    if (this.executor instanceof ThreadPool) this.executor.warm();
  }

  scanInput(dataFile: string, access: Access): Promise<ScenarioInput> {
    return scanInput(dataFile, access);
  }

  /** Finds the threshold for each budget, and the edits that would put them into the text. */
  async calibrate(input: ScenarioInput, options: RunOptions = {}): Promise<Calibrated> {
    const opened = await this.openScenario(input, options.signal);
    try {
      const variants = opened.variants();
      const prepared = await this.within(options, opened, (session) => {
        for (const variant of variants) {
          for (const [name, budget] of Object.entries(variant.budgets))
            session.meter.plan(calibrationWork(opened.jobOf(variant), name, budget));
        }
        return Promise.all(variants.map((variant) => this.prepareIn(session, opened.jobOf(variant), variant.budgets)));
      });
      const thresholds = variants.map((variant, index) => {
        const { job, notes } = prepared[index];
        const found = Object.keys(variant.budgets).map((detector) => ({
          detector,
          threshold: job.experiment.detectors[detector].threshold!,
          budget: notes[detector].budget!,
        }));
        return { variant, found };
      });
      return writeThresholds(input.text, thresholds);
    } finally {
      this.close(opened);
    }
  }

  /** Makes a job ready for a `Simulation` of one's own. */
  prepare(job: Job, budgets: PlannedVariant['budgets'], options: RunOptions = {}): Promise<Prepared> {
    return this.within(options, undefined, (session) => this.prepareIn(session, job, budgets));
  }

  /** Any window of any replicate, whether or not the scenario was run in this process. */
  async trace(input: ScenarioInput, request: TraceRequest, signal?: AbortSignal): Promise<Trace> {
    let kept = this.kept.get(keyOfInput(input));
    if (kept === undefined) {
      kept = { opened: await this.openScenario(input, signal), runs: [], drillDowns: new Recent(KEPT.replicates) };
      this.kept.set(keyOfInput(input), kept);
    }
    const { opened, runs, drillDowns } = kept;
    const listed =
      runs.length > 0 && request.label === undefined ? runs.map(({ variant }) => variant) : opened.variants();
    const variant = listed.find(({ label }) => label === request.label) ?? listed[request.variant];
    const { steps, replicates } = variant.experiment;
    const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));
    const replicate = clamp(request.replicate, 0, replicates - 1);
    const key = `${replicate} ${variant.label}`;
    let drillDown = drillDowns.get(key);
    if (drillDown === undefined) {
      const run = runs.find((candidate) => candidate.variant === variant);
      const { job } = run?.prepared ?? (await this.prepare(opened.jobOf(variant), variant.budgets, { signal }));
      const first = replicate === 0 ? run?.set?.first : undefined;
      drillDown = new DrillDown(job, replicate, first?.checkpoints, first?.recording);
      drillDowns.set(key, drillDown);
    }
    const from = clamp(Math.floor(request.from), 0, steps - 1);
    const recording = await drillDown.window(
      from,
      clamp(Math.ceil(request.to), from + 1, steps),
      this.executor,
      signal,
    );
    return { ...recording, variant: request.variant, replicate };
  }

  async dispose(): Promise<void> {
    await this.executor.dispose();
    for (const opened of this.open) this.close(opened);
  }

  /** Checks a scenario against its data and modules. `close` frees them. */
  async openScenario(input: ScenarioInput, signal?: AbortSignal, options?: PlanOptions): Promise<OpenedScenario> {
    const opened = await OpenedScenario.open(input, { ...options, signal, executor: this.executor });
    this.open.add(opened);
    return opened;
  }

  close(opened: OpenedScenario): void {
    this.open.delete(opened);
    opened.dispose();
  }

  /** When one task fails, the others of the same work are stopped. */
  private async within<T>(
    options: RunOptions,
    opened: OpenedScenario | undefined,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const stop = new AbortController();
    const cancel = (): void => stop.abort(options.signal!.reason);
    options.signal?.throwIfAborted();
    options.signal?.addEventListener('abort', cancel);
    try {
      return await work({ executor: this.executor, meter: new Meter(options.onProgress), signal: stop.signal });
    } catch (thrown) {
      stop.abort(thrown);
      throw opened && thrown instanceof ProblemError ? new InvalidScenario(opened.locate([thrown.problem])) : thrown;
    } finally {
      options.signal?.removeEventListener('abort', cancel);
    }
  }

  private async prepareIn(session: Session, job: Job, budgets: PlannedVariant['budgets']): Promise<Prepared> {
    return prepare(await withSurvey(job, session), budgets, this.memory.calibrator, session);
  }

  private async runVariants(opened: OpenedScenario, options: RunOptions, session: Session): Promise<VariantRun[]> {
    const { onPartial, charts = true } = options;
    const of = opened.plan.variants.length;
    const runs = opened
      .variants(options.variant)
      .map(
        (variant, index) => new VariantRun(variant, opened.jobOf(variant), { index, of, charts }, this.memory, session),
      );
    let nextPartialMs = 0;
    const onBatch = (): void => {
      if (onPartial === undefined || performance.now() < nextPartialMs) return;
      const startMs = performance.now();
      onPartial(
        viewOf(
          titleOf(opened),
          runs.filter(({ set }) => set !== undefined),
        ),
      );
      // A large sweep is slow to summarise, and must not spend its time on that.
      nextPartialMs = performance.now() + Math.max(PARTIAL_EVERY_MS, 10 * (performance.now() - startMs));
    };
    const finishing = inOrder(runs.length, 2 * this.executor.capacity, (index) => runs[index].run(onBatch));
    while (!(await finishing.next()).done) session.signal.throwIfAborted();
    return runs;
  }
}

function keyOfInput({ file, text }: ScenarioInput): string {
  return `${file}\n${text}`;
}

function titleOf({ plan, input }: OpenedScenario): string {
  return plan.name ?? basename(input.file).replace(/(\.drift)?\.ya?ml$/, '');
}

function finishedRun(opened: OpenedScenario, runs: readonly VariantRun[]): Run {
  const view = viewOf(titleOf(opened), runs);
  const failures = view.result.variants.flatMap((result, index) =>
    opened.locate(failedExpectations(result, runs.length > 1), runs[index].variant),
  );
  return {
    ...view,
    text: opened.input.text,
    file: opened.input.file,
    resolved: runs.map(({ prepared }) => {
      const { layout, survey, detectors, ...scenario } = prepared!.job.experiment;
      return {
        ...scenario,
        detectors: Object.fromEntries(Object.entries(detectors).map(([name, { profiles, ...spec }]) => [name, spec])),
      };
    }),
    outcomes: runs.map(({ set }) => publicOutcomes(set!.outcomes)),
    dataDigest: runs[0].prepared!.job.spool?.digest,
    fileDigests: runs.map(({ prepared }) => digestOfFiles(prepared!.job)),
    diagnostics: [...opened.warnings, ...failures],
  };
}
