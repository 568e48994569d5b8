import type { Experiment, Supplies } from '../engine/experiment';
import { Simulation, type Checkpoint } from '../engine/simulation';
import { checkpointSteps } from './replicates';
import { Tracer, type Recording } from './tracer';

export interface WindowRequest {
  replicate: number;
  from: number;
  to: number;
  /** Of this replicate, at or before `from`. */
  checkpoint?: Checkpoint;
}

/** Simulates a window of one replicate again. It also returns the checkpoints that it passed, for the next time. */
export function recordWindow(
  experiment: Experiment,
  supplies: Supplies,
  { replicate, from, to, checkpoint }: WindowRequest,
): { recording: Recording; checkpoints: Checkpoint[] } {
  const simulation = new Simulation(experiment, supplies, replicate);
  const every = checkpointSteps(experiment);
  const checkpoints: Checkpoint[] = [];
  const advance = (until: number, tracer?: Tracer): void => {
    while (simulation.step < until) {
      simulation.advance(Math.min(until, (Math.floor(simulation.step / every) + 1) * every), tracer);
      if (simulation.step % every === 0) checkpoints.push(simulation.save());
    }
  };
  if (checkpoint) simulation.load(checkpoint);
  advance(from);
  const tracer = new Tracer(simulation, to);
  simulation.onEvent = (event) => tracer.note(event);
  advance(to, tracer);
  return { recording: tracer.recording, checkpoints };
}
