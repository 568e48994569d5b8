import { setImmediate } from 'node:timers/promises';
import type { Column } from '../core/engine/columns';
import { rowColumns } from '../core/engine/experiment';
import { Simulation } from '../core/engine/simulation';
import { isoTime } from '../core/time';
import type { Lab } from '../runner/lab';
import type { Run, ScenarioInput } from '../runner/run';
import { suppliesFor } from '../runner/supplies';
import { rowsInBlock, sheetText, type Cell, type Sheet, type SheetFormat } from './sheet';

/** The export cannot be made as it was asked for. */
export class ExportRefused extends Error {}

export interface StepsRequest {
  input: ScenarioInput;
  /** The variant's label or name; by default the first. */
  label?: string;
  replicate: number;
  /** The run that the steps must be those of. */
  of?: Pick<Run, 'dataDigest'>;
  format: SheetFormat;
  signal?: AbortSignal;
}

/** Steps are not kept, but follow from the seed: the replicate is run again as its rows are asked for. */
export async function* stepsText(lab: Lab, request: StepsRequest): AsyncGenerator<string> {
  const { input, label, replicate, of, format, signal } = request;
  const opened = await lab.openScenario(input, signal);
  try {
    const variant = opened.plan.variants.find((one) => one.label === label) ?? opened.variants(label)[0];
    const { replicates } = variant.experiment;
    if (replicate >= replicates) {
      throw new ExportRefused(`There is no replicate ${replicate}. Choose one from 0 to ${replicates - 1}.`);
    }
    if (of && of.dataDigest !== opened.jobOf(opened.variants()[0]).spool?.digest) {
      throw new ExportRefused('The data has changed since this run, so its steps cannot be had. Run it again.');
    }
    const { job } = await lab.prepare(opened.jobOf(variant), variant.budgets, { signal });
    const supplies = await suppliesFor(job);
    try {
      yield* sheetText(stepsSheet(new Simulation(job.experiment, supplies, replicate)), format);
    } catch (thrown) {
      throw supplies.blame(thrown);
    } finally {
      supplies.close();
    }
  } finally {
    opened.dispose();
  }
}

function headingOf({ name, role }: Column): string {
  if (role === 'evidence') return `detectors.${name}.evidence`;
  return role === 'guardrail' ? `guardrails.${name}.value` : name;
}

/** The arm that a step served or, where it may serve many, the impressions of each. */
function servedBy({ bandit, experiment }: Simulation): { columns: string[]; read(): Cell[] } {
  if (bandit === undefined) return { columns: [], read: () => [] };
  const { arms } = experiment.layout;
  const before = new Float64Array(arms.length);
  const impressions = (): number[] => {
    const served = arms.map((_, arm) => bandit.state.served[arm] - before[arm]);
    before.set(bandit.state.served);
    return served;
  };
  return 'batched' in experiment.layout && experiment.layout.batched
    ? { columns: arms.map((arm) => `served.${arm}`), read: impressions }
    : { columns: ['arm'], read: () => [arms[impressions().indexOf(1)]] };
}

/** Simulated steps that have a duration start at the epoch, so that the rows can be read back as data. */
function clockOf(simulation: Simulation): ((step: number) => Cell) | undefined {
  const { data, stepMs } = simulation.experiment;
  if (!Number.isNaN(simulation.timeOf(0))) return (step) => simulation.isoTimeOf(step);
  return data === undefined && stepMs !== undefined ? (step) => isoTime(step * stepMs) : undefined;
}

function stepsSheet(simulation: Simulation): Sheet {
  const { experiment } = simulation;
  const [served, clock] = [servedBy(simulation), clockOf(simulation)];
  const columns = [
    'step',
    ...(clock ? ['time'] : []),
    ...served.columns,
    ...rowColumns(experiment).map(headingOf),
    'events',
  ];
  let events: string[] = [];
  simulation.onEvent = (event) => {
    const source = 'detector' in event ? event.detector : 'guardrail' in event ? event.guardrail : undefined;
    events.push(source === undefined ? event.kind : `${event.kind}:${source}`);
  };
  async function* blocks(): AsyncGenerator<Cell[][]> {
    while (simulation.step < experiment.steps) {
      const rows: Cell[][] = [];
      simulation.advance(Math.min(experiment.steps, simulation.step + rowsInBlock(columns)), {
        record(step, row) {
          rows.push([step, ...(clock ? [clock(step)] : []), ...served.read(), ...row, events.join(' ')]);
          events = [];
        },
      });
      yield rows;
      // Lets a cancellation in, however fast the reader is.
      await setImmediate();
    }
  }
  return { columns, blocks: blocks() };
}
