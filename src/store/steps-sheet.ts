import type { BanditLayout } from '../core/bandit/bandit-layout';
import type { Column } from '../core/engine/columns';
import { rowColumns, type Experiment } from '../core/engine/experiment';
import type { DriftEvent } from '../core/events';
import { ProblemError } from '../core/problem';
import type { Steps, StepsRequest } from '../core/recording/steps';
import { FIRST_MONDAY_MS, isoTime } from '../core/time';
import { digestOfFiles } from '../runner/cache';
import type { Lab } from '../runner/lab';
import { InvalidScenario, type ScenarioInput } from '../runner/run';
import type { Job } from '../runner/job';
import { rowsInBlock, sheetText, type Cell, type Sheet, type SheetFormat } from './sheet';

/** Each task builds the simulation anew, so it is given several blocks' worth. */
const BLOCKS_IN_TASK = 10;

/** The export cannot be made as it was asked for. */
export class ExportRefused extends Error {}

export interface StepsExport {
  input: ScenarioInput;
  /** The variant's label or name; by default the first. */
  label?: string;
  replicate: number;
  /** The variant's entry in `fileDigests`, where the steps must be those of an earlier run. */
  fileDigest?: string;
  format: SheetFormat;
  signal?: AbortSignal;
}

/** Steps are not kept, but follow from the seed: the replicate is run again as its rows are asked for. */
export async function* stepsText(lab: Lab, request: StepsExport): AsyncGenerator<string> {
  const { input, label, replicate, fileDigest, format, signal } = request;
  const opened = await lab.openScenario(input, signal);
  try {
    const variant = opened.plan.variants.find((one) => one.label === label) ?? opened.variants(label)[0];
    const { replicates } = variant.experiment;
    if (replicate >= replicates) {
      throw new ExportRefused(`There is no replicate ${replicate}. Choose one from 0 to ${replicates - 1}.`);
    }
    if (fileDigest !== undefined && fileDigest !== digestOfFiles(opened.jobOf(variant))) {
      throw new ExportRefused(
        'The data or a module has changed since this run, so its steps cannot be had. Run it again.',
      );
    }
    const { job } = await lab.prepare(opened.jobOf(variant), variant.budgets, { signal });
    const record = (part: Omit<StepsRequest, 'replicate'>): Promise<Steps> =>
      lab.executor.run({ kind: 'steps', job, request: { ...part, replicate } }, { signal });
    yield* sheetText(stepsSheet(job, record), format);
  } catch (thrown) {
    throw thrown instanceof ProblemError ? new InvalidScenario(opened.locate([thrown.problem])) : thrown;
  } finally {
    lab.close(opened);
  }
}

function headingOf({ name, role }: Column): string {
  if (role === 'evidence') return `detectors.${name}.evidence`;
  return role === 'guardrail' ? `guardrails.${name}.value` : name;
}

function eventsByStep(events: readonly DriftEvent[]): Map<number, string> {
  const texts = new Map<number, string>();
  for (const event of events) {
    const source = 'detector' in event ? event.detector : 'guardrail' in event ? event.guardrail : undefined;
    const text = source === undefined ? event.kind : `${event.kind}:${source}`;
    texts.set(event.step, texts.has(event.step) ? `${texts.get(event.step)} ${text}` : text);
  }
  return texts;
}

/** With batches or late rewards a row is not one arm's, and its `impressions.ARM` say who served. */
function hasOneArm({ environment, layout }: Experiment): boolean {
  return environment !== undefined && !(layout as BanditLayout).accounts.counted;
}

function stepsSheet(
  { experiment, spool }: Job,
  record: (part: Omit<StepsRequest, 'replicate'>) => Promise<Steps>,
): Sheet {
  const { steps, stepMs, layout } = experiment;
  const timed = spool?.hasTime ?? stepMs !== undefined;
  const armed = hasOneArm(experiment);
  const headings = rowColumns(experiment).map(headingOf);
  const columns = ['step', ...(timed ? ['time'] : []), ...(armed ? ['arm'] : []), ...headings, 'events'];
  const most = rowsInBlock(columns);

  function* blocksOf({ from, rows, times, arms, events }: Steps): Generator<Cell[][]> {
    const texts = eventsByStep(events);
    const cellsAt = (index: number): Cell[] => {
      const step = from + index;
      const cells: Cell[] = [step];
      // Simulated steps that have a duration are given times, so that the rows can be read back as data.
      if (timed) cells.push(isoTime(spool ? times[index] : FIRST_MONDAY_MS + step * stepMs!));
      if (armed) cells.push(layout.arms[arms[index]]);
      for (let column = 0; column < headings.length; column++) cells.push(rows[index * headings.length + column]);
      cells.push(texts.get(step) ?? '');
      return cells;
    };
    for (let first = 0; first < times.length; first += most) {
      yield Array.from({ length: Math.min(most, times.length - first) }, (_, offset) => cellsAt(first + offset));
    }
  }
  async function* blocks(): AsyncGenerator<Cell[][]> {
    let part: Steps | undefined;
    for (let from = 0; from < steps; from = part.end.step) {
      part = await record({ checkpoint: part?.end, to: Math.min(steps, from + BLOCKS_IN_TASK * most) });
      yield* blocksOf(part);
    }
  }
  return { columns, blocks: blocks() };
}
