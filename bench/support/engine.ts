import { join } from 'node:path';
import { Lab } from '../../src/runner/lab';
import type { ScenarioInput } from '../../src/runner/run';
import { ROOT } from './command';
import { cpuSeconds } from './cpu';
import type { Workload } from './workloads';

export function inputOf(scenario: object): ScenarioInput {
  return { text: JSON.stringify(scenario), file: 'bench.drift.yaml', access: { folder: ROOT } };
}

export async function withOneWorker<T>(work: (lab: Lab) => Promise<T>): Promise<T> {
  const lab = new Lab({ workerFile: join(ROOT, 'dist/worker.js'), workers: 1 });
  try {
    return await work(lab);
  } finally {
    await lab.dispose();
  }
}

/** Steps a CPU second on one worker, with the charts recorded as the editor has them. A first run warms it up. */
export function stepsPerSecond(workload: Workload, seconds: number): Promise<number> {
  return withOneWorker(async (lab) => {
    let [replicates, spent] = [2, 0];
    for (let seed = 0; spent < seconds / 2; seed++) {
      if (seed > 0) replicates = Math.ceil(replicates * Math.min(10, seconds / spent));
      spent = await cpuSeconds(() => lab.run(inputOf({ ...workload, seed, replicates })));
      // The first includes the thread's start.
      if (seed === 0) spent = Math.min(spent, seconds / 4);
    }
    return (
      (replicates * workload.steps) /
      (await cpuSeconds(() => lab.run(inputOf({ ...workload, seed: 1000, replicates }))))
    );
  });
}
