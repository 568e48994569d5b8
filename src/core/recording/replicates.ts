import { stepCost, type Experiment, type Supplies } from '../engine/experiment';
import { Simulation, type Checkpoint } from '../engine/simulation';
import type { DriftEvent } from '../events';
import type { AlarmScore } from './alarm-score';
import { CurveReader, MOMENTS, type CurveMoments } from './curve-moments';
import { outcomeFields } from './outcomes';
import { alarmScores, noteEvent, Scorecard } from './scorecard';
import { chartColumns, EVENTS_KEPT, Tracer, type Recording } from './tracer';

/** So many replicates are also run without their drift, which is enough to tell an alarm from chance. */
export const CONTROLS = 200;
/** Checkpoints are this far apart, in `stepCost` units: about a fifth of a second. */
const CHECKPOINT_COST = 4e6;
const MOST_CHECKPOINTS = 200;

export interface BatchRequest {
  first: number;
  count: number;
  /** Steps in a bucket of the curves; absent for no curves. */
  curveSteps?: number;
  /** Whether to record the first replicate in full. */
  trace: boolean;
  /** Whether to set alarms against chance. */
  controls: boolean;
}

/** What only the first replicate reports. */
export interface FirstReplicate {
  events: DriftEvent[];
  eventCounts: Record<string, number>;
  changes: Recording['changes'];
  /** Missing values, by detector. */
  skipped: number[];
  recording?: Recording;
  checkpoints: Checkpoint[];
}

export interface Batch {
  /** Each replicate's `outcomeFields` in turn. */
  outcomes: Float64Array;
  moments?: CurveMoments;
  first?: FirstReplicate;
}

export function checkpointSteps(experiment: Experiment): number {
  return Math.ceil(Math.max(CHECKPOINT_COST / stepCost(experiment), experiment.steps / MOST_CHECKPOINTS));
}

/** `onProgress` hears of the share done, within long replicates only. */
export function runBatch(
  experiment: Experiment,
  supplies: Supplies,
  request: BatchRequest,
  onProgress?: (share: number) => void,
): Batch {
  const { steps } = experiment;
  const { count, curveSteps = steps } = request;
  const fields = outcomeFields(experiment);
  const batch: Batch = { outcomes: new Float64Array(count * fields.length) };
  if (request.curveSteps) {
    batch.moments = new Float64Array(Math.ceil(steps / curveSteps) * chartColumns(experiment).length * MOMENTS);
  }
  const checkpointEvery = checkpointSteps(experiment);
  const controlled = request.controls && experiment.drift.length > 0 && Object.keys(experiment.detectors).length > 0;

  for (let index = 0; index < count; index++) {
    const replicate = request.first + index;
    const simulation = new Simulation(experiment, supplies, replicate);
    const tracer = replicate === 0 && request.trace ? new Tracer(simulation, steps) : undefined;
    const card = new Scorecard(simulation, tracer);
    const curves = batch.moments && new CurveReader(card, batch.moments);
    const first = replicate === 0 ? (batch.first = firstReplicate(simulation, tracer)) : undefined;
    simulation.onEvent = (event) => {
      noteEvent(card.scores, event);
      if (first === undefined) return;
      first.eventCounts[event.kind] = (first.eventCounts[event.kind] ?? 0) + 1;
      if (first.events.length < EVENTS_KEPT) first.events.push(event);
    };

    let change = simulation.changes[0]?.step ?? Infinity;
    let [bucketEnd, checkpoint] = [Math.min(curveSteps, steps), checkpointEvery];
    while (simulation.step < steps) {
      simulation.advance(Math.min(bucketEnd, change, checkpoint), card);
      const { step } = simulation;
      if (step === change) {
        card.regretBeforeChange = card.regret;
        if (controlled && replicate < CONTROLS) card.chance = scoreWithoutDrift(simulation, supplies, replicate);
        change = Infinity;
      }
      if (step === bucketEnd) {
        curves?.closeBucket();
        bucketEnd = Math.min(step + curveSteps, steps);
      }
      if (step === checkpoint) {
        if (first?.recording) first.checkpoints.push(simulation.save());
        onProgress?.((index + step / steps) / count);
        checkpoint += checkpointEvery;
      }
    }
    if (first) first.skipped = simulation.monitor.watchers.map(({ state }) => state.skipped);
    fields.forEach(({ read }, field) => (batch.outcomes[index * fields.length + field] = read(card)));
  }
  return batch;
}

function firstReplicate(simulation: Simulation, tracer: Tracer | undefined): FirstReplicate {
  const changes = simulation.changes
    .slice(0, EVENTS_KEPT)
    .map(({ step }) => ({ step, time: simulation.isoTimeOf(step) }));
  const events = tracer?.recording.events ?? [];
  return { events, eventCounts: {}, changes, skipped: [], recording: tracer?.recording, checkpoints: [] };
}

/** Branches off at the first change, and runs on as if nothing had happened until each detector has had its say. */
function scoreWithoutDrift(simulation: Simulation, supplies: Supplies, replicate: number): Map<string, AlarmScore> {
  const control = new Simulation({ ...simulation.experiment, drift: [] }, supplies, replicate);
  const scores = alarmScores(simulation);
  const each = [...scores.values()];
  const end = simulation.changes.at(-1)!.until;
  control.load(simulation.save());
  control.onEvent = (event) => noteEvent(scores, event);
  while (control.step < end && !each.every(({ settled }) => settled)) control.advance(Math.min(end, control.step + 64));
  return scores;
}
