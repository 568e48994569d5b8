import type { Experiment, Supplies } from '../engine/experiment';
import { Simulation } from '../engine/simulation';

/**
 * The running maxima of a detector's evidence in one change-free run, as pairs of step and value.
 * The first alarm at any threshold is at the first value above it, so one pass serves all thresholds.
 */
export type Records = Float64Array;

const MOST_RECORDS = 2048;
/** A prime, so that it divides no usual period. */
const PHASE_STRIDE = 7919;

/** `experiment` has one detector, no threshold and no drift. */
export function recordMaxima(experiment: Experiment, supplies: Supplies, first: number, count: number): Records[] {
  return Array.from({ length: count }, (_, index) => {
    const simulation = new Simulation(experiment, supplies, first + index);
    // After an alarm a detector starts again anywhere in a season, so most runs of a series start at another phase.
    const start = experiment.environment || (first + index) % 4 === 0 ? 0 : (first + index) * PHASE_STRIDE;
    let pairs: number[] = [];
    simulation.step = start;
    simulation.monitor.watchers[0].onRecord = (step, evidence) => {
      // Evidence that climbs for ever sets a record at every step; every other one then does nearly as well.
      if (pairs.push(step - start, evidence) >= 2 * MOST_RECORDS) pairs = halved(pairs);
    };
    simulation.advance(start + experiment.steps);
    return Float64Array.from(pairs);
  });
}

/** Joins records two by two, at the earlier step and the later value, which errs towards a higher threshold. */
function halved(pairs: number[]): number[] {
  return pairs.filter((_, index) => index % 4 === 0 || index % 4 === 3);
}
