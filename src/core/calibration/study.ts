import { fitBaseline, type Baseline } from '../baseline/fit';
import { detectors } from '../detectors';
import type { History } from '../detectors/detector';
import { DAY_MS } from '../duration';
import { definitionFor, stepCost, withoutChange, type Experiment, type Supplies } from '../engine/experiment';
import { Simulation } from '../engine/simulation';
import { contextOf, exposureOf, seriesOf } from '../monitor/watcher';
import { roundUp } from './threshold';

const REAL_HISTORY = 200_000;
const PILOT_STEPS = 20_000;
const PILOT_WORK = 4e6;
const MOST_VALUES = 4_000_000;

/** What is learnt about one detector's series before the run. */
export interface Study {
  profiles?: unknown[];
  findings?: Record<string, string[]>;
  /** On real data: the threshold for each budget asked for, where the evidence has a known law. */
  thresholds?: number[];
  /** On real data, otherwise: what to calibrate on. Its columns are those of the detector's series in turn. */
  baseline?: Baseline;
  historySteps?: number;
}

/** Looks at the past of the experiment's one detector: the data itself, or a drift-free run on another seed. */
export function study(experiment: Experiment, supplies: Supplies, budgets: readonly number[]): Study {
  const [spec] = Object.values(experiment.detectors);
  const definition = definitionFor(detectors, spec, supplies);
  const calibratesOnData = experiment.data !== undefined && budgets.length > 0;
  if (definition.study === undefined && !calibratesOnData) return {};

  const { metrics } = experiment.layout;
  const series = seriesOf(spec, metrics);
  const histories = historiesOf(experiment, supplies, series.flat());
  const found: Study = {};
  if (definition.study) {
    found.profiles = series.map((columns, s) => definition.study!(spec, histories[s * columns.length]));
    const phrases = found.profiles.map((profile, s) => [
      metrics[series[s][0]].name,
      definition.describe?.(profile) ?? [],
    ]);
    found.findings = Object.fromEntries(phrases) as Record<string, string[]>;
  }
  if (!calibratesOnData) return found;
  if (definition.thresholdFor === undefined) {
    const baseline = fitBaseline(histories);
    return { ...found, baseline, historySteps: baseline.historySteps };
  }
  const studied = { ...spec, profiles: found.profiles };
  const contexts = series.map((columns, s) => contextOf(studied, metrics, columns, s));
  const thresholds = budgets.map((budget) =>
    roundUp(Math.max(...contexts.map((context) => definition.thresholdFor!(spec, budget * series.length, context)))),
  );
  return { ...found, thresholds, historySteps: histories[0].values.length };
}

/** Where steps have a duration, it tries to span four weeks, so that a weekly cycle shows. */
function pilotSteps(pilot: Experiment): number {
  const wanted = Math.max(PILOT_STEPS, (28 * DAY_MS) / (pilot.stepMs ?? Infinity));
  return Math.min(wanted, REAL_HISTORY, PILOT_WORK / stepCost(pilot));
}

function historiesOf(experiment: Experiment, supplies: Supplies, columns: readonly number[]): History[] {
  const { data, steps, stepMs, layout, seed } = experiment;
  const pilot = { ...withoutChange(experiment), detectors: {}, seed: `${seed}/pilot` };
  const wanted = data ? Math.min(steps, REAL_HISTORY) : pilotSteps(pilot);
  const length = Math.floor(Math.min(wanted, MOST_VALUES / columns.length));
  const exposures = columns.map((column) => exposureOf(layout.metrics, column));
  const slips = data && stepMs ? new Float64Array(length) : undefined;
  const histories = exposures.map((exposure): History => {
    const weights = exposure < 0 ? undefined : new Float64Array(length);
    return { values: new Float64Array(length), weights, slips, firstStep: 0, stepMs };
  });
  const simulation = new Simulation(pilot, supplies, 0);
  simulation.advance(length, {
    record(step, row) {
      if (slips) slips[step] = simulation.source.slip!;
      for (let i = 0; i < columns.length; i++) {
        const { values, weights } = histories[i];
        values[step] = row[columns[i]];
        if (weights) weights[step] = row[exposures[i]];
      }
    },
  });
  return histories;
}
