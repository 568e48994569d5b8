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

/** Steps a CPU second on one worker, with the charts recorded as the editor has them. Earlier runs warm it up. */
export function stepsPerSecond(workload: Workload, seconds: number): Promise<number> {
  return withOneWorker(async (lab) => {
    const timed = (replicates: number): Promise<number> =>
      cpuSeconds(() => lab.run(inputOf({ ...workload, replicates })));
    await timed(2);
    let replicates = 3;
    for (let spent = await timed(replicates); spent < seconds / 2; spent = await timed(replicates))
      replicates = Math.ceil(replicates * Math.min(10, seconds / spent));
    // One more, since a run that has been done before is only recalled.
    return (++replicates * workload.steps) / (await timed(replicates));
  });
}
