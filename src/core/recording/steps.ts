import type { Experiment, Supplies } from '../engine/experiment';
import { Simulation, type Checkpoint } from '../engine/simulation';
import type { DriftEvent } from '../events';

export interface StepsRequest {
  replicate: number;
  /** Where to go on from; by default the start. */
  checkpoint?: Checkpoint;
  /** Excluded. */
  to: number;
}

/** Consecutive steps of one replicate, in full. */
export interface Steps {
  from: number;
  /** Each step's row, one after another. */
  rows: Float64Array;
  /** Epoch milliseconds; NaN where the data has no times, or there is no data. */
  times: Float64Array;
  /** The first arm that each step served; −1 for none. */
  arms: Int32Array;
  events: DriftEvent[];
  end: Checkpoint;
}

export function recordSteps(experiment: Experiment, supplies: Supplies, request: StepsRequest): Steps {
  const simulation = new Simulation(experiment, supplies, request.replicate);
  if (request.checkpoint) simulation.load(request.checkpoint);
  const { step: from, row, bandit } = simulation;
  const count = request.to - from;
  const [rows, times, arms] = [new Float64Array(count * row.length), new Float64Array(count), new Int32Array(count)];
  const events: DriftEvent[] = [];
  const served = bandit?.state.served ?? new Float64Array(0);
  const before = served.slice();
  simulation.onEvent = (event) => events.push(event);
  simulation.advance(request.to, {
    record(step) {
      rows.set(row, (step - from) * row.length);
      times[step - from] = simulation.timeOf(step);
      arms[step - from] = served.findIndex((impressions, arm) => impressions > before[arm]);
      before.set(served);
    },
  });
  return { from, rows, times, arms, events, end: simulation.save() };
}
