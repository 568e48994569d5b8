import type { Experiment } from '../core/engine/experiment';
import { metricsOf, type DetectorSpec } from '../core/monitor/watcher';
import { outcomeFields, pathOf } from '../core/recording/outcomes';
import type { FirstReplicate } from '../core/recording/replicates';
import type { DataReport } from '../core/table';
import { estimate, NO_ESTIMATE, pairedDifference, shareEstimate, total } from './estimate';
import type { Budget, DetectorResult, Estimate, VariantResult } from './result';

/** Each replicate's value, by result path. */
export type Outcomes = Record<string, Float64Array>;

/** What preparing a detector found. */
export type DetectorNotes = Pick<DetectorResult, 'budget' | 'findings'>;

export type Measured = Omit<VariantResult, 'name' | 'sweep' | 'label' | 'expectations'>;

const ALWAYS_SUMMARISED = 'reward regret fallbacks fallbackShare fallbackReward recovery unrecovered deltaRank'.split(
  ' ',
);
/** Alarms must come at least this much sooner than without the drift to be better than chance. */
const MATERIAL = 0.1;
const ENOUGH_CONTROLS = 10;

/** Estimates over the replicates in `outcomes`. */
export function summarise(
  experiment: Experiment,
  outcomes: Outcomes,
  first: FirstReplicate,
  notes: Record<string, DetectorNotes>,
  report?: DataReport,
): Measured {
  const { seed, steps, stepMs, environment, stream } = experiment;
  const fields = outcomeFields(experiment);
  const group = (name: string): [string, Estimate][] =>
    fields
      .filter(({ place }) => place[0] === name)
      .map((field) => [
        field.place[1],
        (environment && pathOf(field) === 'unrecovered' ? shareEstimate : estimate)(outcomes[pathOf(field)]),
      ]);
  const detectors = Object.entries(experiment.detectors).map(([name, spec], index) => {
    const skipped = Math.min(first.skipped[index], mostMissing(experiment, spec, report));
    return [name, detectorResult(experiment, name, outcomes, skipped, notes[name])] as const;
  });
  const guardrails = Object.entries(experiment.guardrails).map(([name, { type }]) => {
    const [value, active] = ['value', 'active'].map((key) => estimate(outcomes[`guardrails.${name}.${key}`]));
    return [name, { type, value, active }] as const;
  });
  return {
    source: environment ? 'environment' : stream ? 'stream' : 'data',
    seed,
    steps,
    replicates: outcomes['basis.changes'].length,
    stepMs,
    summary: Object.fromEntries([
      ...ALWAYS_SUMMARISED.map((name) => [name, NO_ESTIMATE] as const),
      ...group('summary'),
    ]),
    armShare: Object.fromEntries(group('armShare')),
    detectors: Object.fromEntries(detectors),
    guardrails: Object.fromEntries(guardrails),
    ...totals(detectors.map(([, result]) => result)),
    changes: first.changes,
    events: first.events,
    eventCounts: first.eventCounts,
    worstReplicate: worstReplicate(experiment, outcomes),
  };
}

/** A detector also passes over other arms' steps, excluded spans and the start of a lag, and none of those is missing. */
function mostMissing({ data, layout }: Experiment, spec: DetectorSpec, report: DataReport | undefined): number {
  if (data === undefined || report === undefined) return 0;
  const watched = layout.metrics.filter(({ name, metric = name }) =>
    metricsOf(spec).some((each) => each === name || each === metric),
  );
  const columns = watched.flatMap(({ name, metric = name }) => {
    if (!Object.hasOwn(data.rates, metric)) return [name];
    const { count, of } = data.rates[metric];
    return [count, of].map((part) => part + name.slice(metric.length));
  });
  return columns.reduce((sum, name) => sum + (Object.hasOwn(report.missing, name) ? report.missing[name] : 0), 0);
}

function detectorResult(
  experiment: Experiment,
  name: string,
  outcomes: Outcomes,
  skipped: number,
  notes?: DetectorNotes,
): DetectorResult {
  const spec = experiment.detectors[name];
  const of = (key: string): Float64Array => outcomes[`detectors.${name}.${key}`];
  const quiet = outcomes['basis.quietSteps'];
  const falseAlarms = total(of('falseAlarms'));
  const result: DetectorResult = {
    type: spec.type,
    metrics: metricsOf(spec),
    threshold: spec.threshold!,
    alarms: estimate(of('alarms')),
    falseAlarms: estimate(of('falseAlarms')),
    delay: estimate(of('delay')),
    missed: shareEstimate(of('missed')),
    chargedDelay: estimate(of('chargedDelay')),
    delay90: delay90(of('delay'), of('missed')),
    falseAlarmShare: shareEstimate(of('falseAlarmShare')),
    achieved: falseAlarms > 0 ? total(quiet) / falseAlarms : null,
    // Replicates of real data go over the same rows, which are evidence only once.
    quietSteps: experiment.data ? quiet.reduce((a, b) => (b > a ? b : a), 0) : total(quiet),
    skipped,
    ...notes,
  };
  const chanceMissed = shareEstimate(of('chance.missed'));
  if (chanceMissed.n > 0) {
    const verdict = chanceVerdict(of('chargedDelay'), of('chance.chargedDelay'), chanceMissed);
    result.chance = { delay: estimate(of('chance.delay')), missed: chanceMissed, verdict };
  }
  if (experiment.data?.changes?.length && result.missed.mean !== null) {
    const caught = total(of('missed').map((missed, i) => (1 - missed) * outcomes['basis.changes'][i]));
    result.precision = total(of('alarms')) > 0 ? caught / total(of('alarms')) : null;
    result.recall = 1 - result.missed.mean;
  }
  return result;
}

function chanceVerdict(
  delays: Float64Array,
  controls: Float64Array,
  controlsMissed: Estimate,
): 'better' | 'no-better' | 'unsure' {
  const lead = pairedDifference(controls, delays);
  const needed = MATERIAL * estimate(controls).mean!;
  if (lead.n >= ENOUGH_CONTROLS) return lead.low! > 0 && lead.mean! > needed ? 'better' : 'no-better';
  return controlsMissed.mean === 1 && lead.mean! > 0 ? 'better' : 'unsure';
}

function delay90(delays: Float64Array, missed: Float64Array): number | null {
  const sorted = delays
    .map((delay, i) => (missed[i] > 0.1 ? Infinity : delay))
    .filter((delay) => !Number.isNaN(delay))
    .sort();
  const delay = sorted[Math.ceil(0.9 * sorted.length - 1e-9) - 1];
  return Number.isFinite(delay) ? delay : null;
}

function totals(detectors: readonly DetectorResult[]): Pick<VariantResult, 'totalBudget' | 'totalAchieved'> {
  if (detectors.length === 0) return {};
  const together = (intervals: number[]): number =>
    Number((1 / intervals.reduce((sum, steps) => sum + 1 / steps, 0)).toPrecision(12));
  const budgets = detectors.map(({ budget }) => budget).filter((budget): budget is Budget => budget !== undefined);
  const achieved = detectors.map(({ achieved }) => achieved).filter((steps) => steps !== null);
  return {
    ...(budgets.length === detectors.length && {
      totalBudget: together(budgets.map(({ falseAlarmEvery }) => falseAlarmEvery)),
    }),
    totalAchieved: achieved.length > 0 ? together(achieved) : null,
  };
}

function worstReplicate({ environment, detectors }: Experiment, outcomes: Outcomes): number {
  const key = outcomes['basis.changes'][0] > 0 ? 'chargedDelay' : 'alarms';
  const parts = environment
    ? [outcomes.regret]
    : Object.keys(detectors).map((name) => outcomes[`detectors.${name}.${key}`]);
  const badness = outcomes['basis.changes'].map((_, i) => parts.reduce((sum, values) => sum + values[i], 0));
  return badness.reduce((worst, value, i) => (value > badness[worst] ? i : worst), 0);
}
