import { definitionOf } from '../core/component';
import type { ScenarioInput } from '../runner/run';
import { dataSources } from '../sources';
import type { Watch, WatchOptions } from './api';
import { Follower, type Followed } from './follower';
import type { Journal } from './journal';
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
    const { experiment, budgets } = await scenario.plan(journal?.whole());
    const spool = journal?.studied;
    const planned = { experiment: { ...experiment, steps: spool?.rows ?? experiment.steps }, spool };
    const { job } = await lab.prepare(planned, budgets, { signal, onProgress }).catch((cause: unknown) => {
      throw scenario.located(cause);
    });
    return new Timeline(job.experiment, { table: journal });
  };
  if (!scenario.isReal) return new Playback(name, await prepare(options.signal), options).start();

  const data = await scenario.dataSpec();
  const source = definitionOf(dataSources, data);
  const followed: Followed = { ...input, name, data, source, targets: scenario.targets(), prepare };
  let follower: Follower | undefined;
  try {
    follower = new Follower(followed, new Saved(input.file, options.stateFolder, options.fresh), options);
    await follower.open(options.signal);
    return follower.start();
  } catch (cause) {
    await follower?.close();
    throw scenario.located(cause, follower ? ['data'] : []);
  }
}
