import { statSync } from 'node:fs';
import { figure, median, Shell } from './support/command';
import { inputOf, withOneWorker } from './support/engine';
import { chapterDemo, pageHinkley } from './support/workloads';

/** 36 million rows of this benchmark's file are over a gigabyte. */
const ROWS = 36e6;

/** How time and memory grow with the work, and shrink with the workers. */
export async function run(): Promise<void> {
  using shell = new Shell();
  const demo = shell.scenario({ ...chapterDemo, replicates: 10_000 });
  const secondsOn = (workers: string): number => shell.driftlab('run', demo, '--workers', workers).seconds;
  console.log(`Two workers over one: ${figure(median([0, 1, 2].map(() => secondsOn('1') / secondsOn('2'))))}`);

  const replay = (path: string): object => ({ data: { type: 'csv', path }, detectors: pageHinkley.detectors });
  const bigFile = shell.csv(ROWS);
  const growth: [string, object, object][] = [
    ['1e8 steps', { ...chapterDemo, steps: 1e7, replicates: 1 }, { ...chapterDemo, steps: 1e8, replicates: 1 }],
    ['1e5 replicates', { ...pageHinkley, replicates: 1e4 }, { ...pageHinkley, replicates: 1e5 }],
    [`a file of ${figure(statSync(bigFile).size / 1e9)} GB`, replay(shell.csv(ROWS / 10)), replay(bigFile)],
  ];
  const rows = [];
  for (const [work, tenth, whole] of growth) {
    const [small, large] = [tenth, whole].map((scenario) => shell.driftlab('run', shell.scenario(scenario)));
    rows.push({
      work,
      seconds: figure(large.seconds),
      'over a tenth of it': figure(large.seconds / small.seconds),
      MB: Math.round(large.megabytes),
      'drill-down, seconds': figure(await drillDownSeconds(whole)),
    });
  }
  console.table(rows);
}

/** After a run, the wait for 1,000 exact steps near the end of its last replicate. */
function drillDownSeconds(scenario: object): Promise<number> {
  return withOneWorker(async (lab) => {
    const input = inputOf(scenario);
    const [{ steps, replicates }] = (await lab.run(input)).result.variants;
    const start = performance.now();
    await lab.trace(input, { variant: 0, replicate: replicates - 1, from: steps - 2000, to: steps - 1000 });
    return (performance.now() - start) / 1000;
  });
}
