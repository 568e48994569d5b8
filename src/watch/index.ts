import { definitionOf } from '../core/component';
import type { ScenarioInput } from '../runner/run';
import { suppliesFor } from '../runner/supplies';
import { dataSources } from '../sources';
import type { Watch, WatchOptions } from './api';
import { Follower, type Followed } from './follower';
import { STUDIED_VALUES, type Journal } from './journal';
import { Playback } from './playback';
import { Saved } from './saved';
import { WatchedScenario } from './scenario';
import { Timeline } from './timeline';

/** Follows a scenario's real data, or plays its simulation. Throws `InvalidScenario`, or the signal's reason. */
export async function startWatch(input: ScenarioInput, options: WatchOptions): Promise<Watch> {
  const scenario = new WatchedScenario(input);
  const { name } = scenario;
  const { lab, onProgress } = options;

  const prepare = async (signal?: AbortSignal, journal?: Journal): Promise<Timeline> => {
    const { job: planned, budgets } = await scenario.plan(journal?.whole());
    const spool = journal?.studied;
    const experiment = { ...planned.experiment, steps: spool?.rows ?? planned.experiment.steps };
    const { job, notes } = await lab
      .prepare({ ...planned, experiment, spool }, budgets, { signal, onProgress })
      .catch((cause: unknown) => {
        throw scenario.located(cause);
      });
    // A threshold calibrated on next to nothing would page for noise.
    const isReady = ([name]: [string, unknown]): boolean =>
      !(notes[name].budget?.method === 'bootstrap' && notes[name].budget.historySteps! < STUDIED_VALUES.least);
    const detectors = Object.entries(job.experiment.detectors);
    const warnings = detectors
      .filter((entry) => !isReady(entry))
      .map(
        ([name]) =>
          `"${name}" has too little history to calibrate on. It starts at ${2 * STUDIED_VALUES.least} values.`,
      );
    const supplies = await suppliesFor({ ...job, spool: undefined });
    const ready = { ...job.experiment, detectors: Object.fromEntries(detectors.filter(isReady)) };
    return new Timeline(ready, { ...supplies, table: journal }, warnings);
  };
  if (!scenario.isReal) return new Playback(name, await prepare(options.signal), options).start();

  const data = await scenario.dataSpec();
  const source = definitionOf(dataSources, data);
  const followed: Followed = { ...input, name, data, source, targets: scenario.targets(), prepare };
  let follower: Follower | undefined;
  try {
    follower = new Follower(followed, new Saved(input, options), options);
    await follower.open(options.signal);
    return follower.start();
  } catch (cause) {
    await follower?.close();
    throw scenario.located(cause, follower ? ['data'] : []);
  }
}
