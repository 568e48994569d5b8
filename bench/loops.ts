import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Options } from '.';
import { figure, median, Shell } from './support/command';
import { stepsPerSecond } from './support/engine';
import { chapterDemo, normalStream, pageHinkley, threeArms, type Workload } from './support/workloads';

const ROUNDS = 5;
const SECONDS = 2;

const CASES: [name: string, workload: Workload, baseline: string, target: number][] = [
  ['chapter demo', chapterDemo, 'chapterDemo', 0.4],
  ['thompson, three arms', threeArms('thompson'), 'thompson', 0.5],
  ['page-hinkley, normal stream', pageHinkley, 'pageHinkley', 0.5],
  ['adaptive, three arms', threeArms('adaptive'), 'thompson', 0.1],
  ['glr-klucb, three arms', threeArms('glr-klucb'), 'thompson', 0.1],
];

const jsonFrom = <T>(program: string, script: string): T =>
  JSON.parse(execFileSync(program, [script], { encoding: 'utf8' })) as T;

/** The engine on one core, beside loops fused by hand and beside the Python tools. */
export async function run({ shared, python }: Options): Promise<void> {
  const rounds = CASES.map(() => ({ speeds: [] as number[], ratios: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    const fused =
      shared &&
      jsonFrom<Record<string, { stepsPerSecond: number }>>(process.execPath, join(shared, 'baselines/fused.mjs'));
    for (const [index, [, workload, baseline]] of CASES.entries()) {
      const speed = await stepsPerSecond(workload, SECONDS);
      rounds[index].speeds.push(speed);
      if (fused) rounds[index].ratios.push(speed / fused[baseline].stepsPerSecond);
    }
  }
  console.table(
    CASES.map(([work, , , target], index) => ({
      work,
      'million steps a second': figure(median(rounds[index].speeds) / 1e6),
      ...(shared && {
        'against the fused loop': figure(median(rounds[index].ratios)),
        range: [Math.min, Math.max].map((end) => figure(end(...rounds[index].ratios))).join(' to '),
        target,
      }),
    })),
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
