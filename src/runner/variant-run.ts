import { delayBounds } from '../core/drift/bounds';
import { withoutChange, type Experiment } from '../core/engine/experiment';
import { compare, rungName, RUNGS } from '../results/comparison';
import { curvesOf, curveSteps } from '../results/curves';
import { money } from '../results/money';
import type { Change, Comparison, Money } from '../results/result';
import type { Curves } from '../results/series';
import { summarise, type Measured } from '../results/summarise';
import type { PlannedVariant } from '../scenario/plan';
import { keyOf, type Recent } from './cache';
import { calibrationWork, type Calibrator, type Session } from './calibrator';
import { prepare, withSurvey, type Prepared } from './prepare';
import { ReplicateSet, replicateWork, type Recorded } from './replicate-set';
import type { Job } from './job';

/** Detectors are ranked in runs small enough for the ranking to be read. */
const RANKED = { variants: 8, detectors: 12, replicates: 200 };
const DEGENERATE = 0.1;
const VARIANTS_TRACED = 12;
const PLAIN: Recorded = { trace: false, controls: false };

/** What outlasts one run, so that the next computes only what changed. */
export interface Memory {
  calibrator: Calibrator;
  sets: Recent<ReplicateSet>;
}

/** One variant on its way from plan to result. */
export class VariantRun {
  prepared?: Prepared;
  set?: ReplicateSet;
  private comparison?: Comparison;
  private money?: Money;
  private described?: { done: number; measured: Measured; curves?: Curves };
  private readonly ranks: boolean;
  private readonly countsMoney: boolean;
  private readonly recorded: Recorded;

  constructor(
    readonly variant: PlannedVariant,
    private readonly job: Job,
    place: { index: number; of: number; charts: boolean },
    private readonly memory: Memory,
    private readonly session: Session,
  ) {
    const { experiment, incidentsPerYear } = variant;
    const detectors = Object.keys(experiment.detectors);
    const changes = experiment.drift.length > 0 || Boolean(experiment.data?.changes?.length);
    this.ranks = changes && detectors.length > 1 && detectors.length <= RANKED.detectors && place.of <= RANKED.variants;
    this.countsMoney = incidentsPerYear !== undefined && experiment.onAlarm !== undefined && changes;
    this.recorded = {
      curveSteps: place.charts ? curveSteps(experiment, place.of) : undefined,
      trace: place.charts && place.index < VARIANTS_TRACED,
      controls: true,
    };
    const budgets = [
      ...Object.entries(variant.budgets),
      ...(this.ranks ? detectors.map((name) => [name, this.rankingBudget] as const) : []),
    ];
    for (const [name, budget] of budgets) session.meter.plan(calibrationWork(job, name, budget));
    session.meter.plan(replicateWork(job) * experiment.replicates);
  }

  async run(onBatch: () => void): Promise<void> {
    const { memory, session } = this;
    const job = await withSurvey(this.job, session);
    this.prepared = await prepare(job, this.variant.budgets, memory.calibrator, session);
    await this.replicates(this.prepared.job, this.recorded, (set) => {
      this.set = set;
      onBatch();
    });
    if (this.ranks) this.comparison = await this.rank(job);
    if (this.countsMoney) this.money = await this.countMoney();
  }

  /** From the replicates done so far. */
  describe(): { measured: Measured; curves?: Curves } {
    const { set, comparison, money } = this;
    const { job, notes } = this.prepared!;
    if (this.described?.done !== set!.done) {
      const measured = summarise(job.experiment, set!.outcomes, set!.first!, notes, job.spool?.report);
      const curves = set!.moments && curvesOf(job.experiment, set!.moments, this.recorded.curveSteps!);
      this.described = {
        done: set!.done,
        measured: { ...measured, changes: this.withBounds(measured.changes) },
        curves,
      };
    }
    const { measured, curves } = this.described;
    const lags = Object.entries(job.experiment.survey?.lags ?? {}).map(([rate, { mean }]) => [rate, mean] as const);
    const extras = {
      comparison,
      money,
      data: job.spool?.report,
      lags: lags.length > 0 ? Object.fromEntries(lags) : undefined,
    };
    return { measured: { ...measured, ...extras }, curves };
  }

  /** One budget for all, so that they can be ranked: the strictest that any of them has. */
  private get rankingBudget(): number {
    return Math.max(this.variant.budget, ...Object.values(this.variant.budgets));
  }

  private withBounds(changes: Change[]): Change[] {
    const bounds = delayBounds(this.prepared!.job.experiment);
    return changes.map((change, index) => ({ ...change, bound: bounds[index]?.(this.variant.budget) }));
  }

  private async replicates(job: Job, recorded: Recorded, onBatch?: (set: ReplicateSet) => void): Promise<ReplicateSet> {
    const key = keyOf(job, recorded);
    const kept = this.memory.sets.get(key);
    const set = kept ?? new ReplicateSet(job, recorded);
    if (kept) {
      this.session.meter.spare(replicateWork(job) * set.done);
      onBatch?.(set);
    } else {
      await set.run(this.session, () => onBatch?.(set));
      this.memory.sets.set(key, set, set.bytes);
    }
    return set;
  }

  /** A run that only serves to work a result out. */
  private async sideRun(experiment: Experiment): Promise<ReplicateSet> {
    const job = { ...this.job, experiment };
    this.session.meter.plan(replicateWork(job) * experiment.replicates);
    return this.replicates(job, PLAIN);
  }

  private async rank(job: Job): Promise<Comparison> {
    const { experiment } = job;
    const budget = this.rankingBudget;
    const copies = await Promise.all(
      Object.entries(experiment.detectors).map(async ([name, spec]) => {
        const { profiles, thresholds } = await this.memory.calibrator.calibrate(job, name, budget, this.session);
        // At a budget as short as its warm-up a detector needs almost no threshold, and is only a clock.
        const least = DEGENERATE * thresholds![RUNGS.indexOf(1)];
        return RUNGS.map(
          (rung, index) => [rungName(name, rung), { ...spec, profiles, threshold: thresholds![index] }] as const,
        ).filter(([, { threshold }]) => threshold >= least);
      }),
    );
    const replicates = Math.min(experiment.replicates, RANKED.replicates);
    const { outcomes } = await this.sideRun({
      ...experiment,
      replicates,
      onAlarm: undefined,
      detectors: Object.fromEntries(copies.flat()),
    });
    const [bound] = delayBounds(experiment);
    return compare(Object.keys(experiment.detectors), budget, outcomes, (steps) => bound?.(steps));
  }

  private async countMoney(): Promise<Money> {
    const { experiment } = this.prepared!.job;
    const idle = { ...experiment, onAlarm: undefined, detectors: {} };
    const [ignoring, calmResponding, calmIgnoring] = await Promise.all(
      [idle, { ...experiment, drift: [] }, withoutChange(idle)].map(
        async (side) => (await this.sideRun(side)).outcomes,
      ),
    );
    const runs = { responding: this.set!.outcomes, ignoring, calmResponding, calmIgnoring };
    return money(
      runs,
      this.variant.incidentsPerYear!,
      experiment.steps * experiment.stepMs!,
      Object.keys(experiment.detectors),
    );
  }
}
