import { join } from 'node:path';
import { figure, ROOT, Shell } from './support/command';
import { normalStream, pageHinkley } from './support/workloads';

/** Each command as a whole process, on all cores, with nothing cached. */
export function run(): void {
  using shell = new Shell();
  const example = (name: string): string => join(ROOT, 'examples', name);
  const main = example('preference-drift.drift.yaml');
  const sweep = (variants: number): string =>
    shell.scenario({
      ...pageHinkley,
      replicates: 10,
      sweep: { 'detectors.detector.threshold': Array.from({ length: variants }, (_, index) => 10 + index / 100) },
    });
  const [small, large] = [sweep(1), sweep(1000)];
  const commands: Record<string, string[]> = {
    'check, the main example': ['check', main],
    'check, 1,000 variants': ['check', large],
    'run, 1 variant of 50,000 steps': ['run', small],
    'run, 1,000 such variants': ['run', large],
    'run, the main example': ['run', main],
    'run, a month of a shop, 100 replicates': ['run', example('on-call/3-fallback.drift.yaml')],
    'calibrate glr to 10,000 steps': ['calibrate', shell.scenario(normalStream({ type: 'glr' }))],
    'scan, 1,000 rows': ['scan', shell.csv(1000)],
    'scan, a million rows': ['scan', shell.csv(1e6)],
    'scan, 20,000 rows of 50 metrics': ['scan', shell.csv(20_000, 50)],
    'fit, 8,000 rows': ['fit', example('on-call/shop.csv')],
    'export a million steps': ['export', 'steps', shell.scenario({ ...pageHinkley, steps: 1e6 }), '--out', 'steps.csv'],
  };
  const rows = Object.entries(commands).map(([command, args]) => {
    const { seconds, megabytes } = shell.driftlab(...args);
    return { command, seconds: figure(seconds), MB: Math.round(megabytes) };
  });
  console.table(rows);
}
