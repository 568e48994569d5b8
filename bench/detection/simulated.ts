import { detectors } from '../../src/core/detectors';
import { average, round, type Desk } from './desk';

const BUDGET = 10_000;
const NORMAL = { type: 'normal', mean: 0, sd: 1 };
const SHIFTS = [0.25, 0.5, 1, 2, 3];
const OTHER_STREAMS = {
  '2% clicks': { type: 'bernoulli', p: 0.02 },
  'Poisson 3': { type: 'poisson', rate: 3 },
  'AR(1) 0.9': { ...NORMAL, ar: 0.9 },
};

/** Every detector on normal noise, and ours on other streams too. The targets are 0.7 to 1.15, and at most 0.35. */
export async function budgets(desk: Desk): Promise<object[]> {
  const cases = [
    ...detectors.map(({ type, multivariate }) => ({ type, multivariate, stream: 'normal', metric: NORMAL as object })),
    ...['auto', 'glr'].flatMap((type) =>
      Object.entries(OTHER_STREAMS).map(([stream, metric]) => ({ type, multivariate: false, stream, metric })),
    ),
  ];
  const table = [];
  for (const { type, multivariate, stream, metric } of cases) {
    const scenario = {
      steps: BUDGET,
      stream: { metrics: multivariate ? { x: metric, y: metric } : { x: metric } },
      detectors: { tested: { type, falseAlarmEvery: BUDGET } },
    };
    const startMs = performance.now();
    const before = process.cpuUsage();
    await desk.calibrate(scenario);
    const [seconds, cpuSeconds] = [(performance.now() - startMs) / 1000, process.cpuUsage(before).user / 1e6];
    const falseAlarms = async (steps: number, replicates: number): Promise<number | null> =>
      round((await desk.run({ ...scenario, steps, replicates })).detectors.tested.falseAlarms.mean);
    table.push({
      detector: type,
      stream,
      'in 10,000 (±0.04)': await falseAlarms(BUDGET, 600),
      'in 3,000 (±0.02)': await falseAlarms(3000, 1000),
      'calibration, s': round(seconds, 1),
      'CPU s': round(cpuSeconds, 1),
    });
  }
  return table;
}

/** Shifts at step 2,000 of 4,000, watched in one direction. The targets are 1.35 for `glr` and 1.55 for `auto`. */
export async function delays(desk: Desk): Promise<object[]> {
  const ratios = { glr: [] as number[], auto: [] as number[] };
  const table: object[] = [];
  for (const shift of SHIFTS) {
    const common = { direction: 'up', falseAlarmEvery: BUDGET };
    const { detectors: found } = await desk.run({
      steps: 4000,
      replicates: 600,
      stream: { metrics: { x: NORMAL } },
      drift: [{ at: 2000, set: { 'x.mean': shift } }],
      detectors: {
        informed: { type: 'cusum', k: shift / 2, baseline: { mean: 0, sd: 1 }, ...common },
        glr: { type: 'glr', ...common },
        auto: { type: 'auto', ...common },
      },
    });
    const row: Record<string, number | null> = { shift, informed: round(found.informed.delay.mean, 1) };
    for (const name of ['glr', 'auto'] as const) {
      ratios[name].push(found[name].delay.mean! / found.informed.delay.mean!);
      row[name] = round(found[name].delay.mean, 1);
      row[`${name} missed`] = round(found[name].missed.mean, 3);
    }
    table.push(row);
  }
  const geometricMean = (values: number[]): number | null => round(Math.exp(average(values.map(Math.log))));
  return [...table, { shift: 'ratio', informed: 1, glr: geometricMean(ratios.glr), auto: geometricMean(ratios.auto) }];
}
