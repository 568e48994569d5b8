import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Options } from '.';
import { figure, median, Shell } from './support/command';
import { cpuSeconds } from './support/cpu';
import { inputOf, stepsPerSecond, withOneWorker } from './support/engine';
import { chapterDemo, normalStream, pageHinkley, threeArms, type Workload } from './support/workloads';

const ROUNDS = 5;
const SECONDS = 2;

/** Each has as many replicates as the fused loop that it is set beside. */
const CASES: [name: string, workload: Workload, replicates: number, baseline: string, target: number][] = [
  ['chapter demo', chapterDemo, 2000, 'chapterDemo', 0.4],
  ['thompson, three arms', threeArms('thompson'), 1000, 'thompson', 0.5],
  ['page-hinkley, normal stream', pageHinkley, 10_000, 'pageHinkley', 0.5],
  ['adaptive, three arms', threeArms('adaptive'), 1000, 'thompson', 0.1],
  ['glr-klucb, three arms', threeArms('glr-klucb'), 1000, 'thompson', 0.1],
];

type Fused = Record<string, { stepsPerSecond: number }>;

const jsonFrom = <T>(program: string, script: string): T =>
  JSON.parse(execFileSync(program, [script], { encoding: 'utf8' })) as T;

/** Steps a CPU second in a new worker's first run, which pays for loading and compiling, and in its second. */
function speedsOf(workload: Workload, replicates: number): Promise<{ first: number; second: number }> {
  return withOneWorker(async (lab) => {
    const speed = async (seed: number): Promise<number> =>
      (replicates * workload.steps) / (await cpuSeconds(() => lab.run(inputOf({ ...workload, replicates, seed }))));
    return { first: await speed(1), second: await speed(2) };
  });
}

/** The engine on one core, beside loops fused by hand and beside the Python tools. */
export async function run({ shared, python }: Options): Promise<void> {
  const rounds = CASES.map((): { first: number; second: number; fused: number }[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [, workload, replicates, baseline]] of CASES.entries()) {
      const speeds = await speedsOf(workload, replicates);
      const fused = shared
        ? jsonFrom<Fused>(process.execPath, join(shared, 'baselines/fused.mjs'))[baseline].stepsPerSecond
        : NaN;
      rounds[index].push({ ...speeds, fused });
    }
  }
  console.table(
    CASES.map(([work, , , , target], index) => {
      const ratios = rounds[index].map(({ second, fused }) => second / fused);
      return {
        work,
        'million steps a second': figure(median(rounds[index].map(({ second }) => second)) / 1e6),
        ...(shared && {
          'against the fused loop': figure(median(ratios)),
          range: `${figure(Math.min(...ratios))} to ${figure(Math.max(...ratios))}`,
          'first run': figure(median(rounds[index].map(({ first, fused }) => first / fused))),
          target,
        }),
      };
    }),
  );
  if (shared && python) await besidePython(jsonFrom(python, join(shared, 'baselines/peers.py')));
  else console.log('--shared DIR adds the ratios to DIR/baselines/fused.mjs, and --python PROGRAM those to peers.py.');
}

async function besidePython(peers: Record<string, number>): Promise<void> {
  using shell = new Shell();
  const file = shell.csv(1e6);
  const scanned = 1e6 / median([0, 1, 2].map(() => shell.driftlab('scan', file).seconds));
  const speedOf = (workload: Workload): Promise<number> => stepsPerSecond(workload, SECONDS);
  const row = (work: string, speed: number, peer: string): object => ({
    work,
    peer,
    'times as fast': figure(speed / peers[peer]),
  });
  console.table([
    row('page-hinkley', await speedOf(pageHinkley), 'riverPageHinkley'),
    row('adwin', await speedOf(normalStream({ type: 'adwin' })), 'riverAdwin'),
    row('thompson', await speedOf(threeArms('thompson')), 'vowpalWabbitEpsilonGreedy'),
    row('scan of a million rows, whole process', scanned, 'riverAdwin'),
  ]);
}
