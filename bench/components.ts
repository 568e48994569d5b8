import { detectors } from '../src/core/detectors';
import { guardrails } from '../src/core/guardrails';
import { policies } from '../src/core/policies';
import { streamMetrics } from '../src/core/streams';
import { figure } from './support/command';
import { stepsPerSecond } from './support/engine';
import { named, type Workload } from './support/workloads';

/** Long enough that planning 200 arms and tracing their first replicate do not dominate. */
const SECONDS = 2;
const STEPS = 4000;
const ARMS = [2, 200];
const METRICS = [1, 50];

function shop(arms: number, rest: object): Workload {
  const arm = (index: number): object => ({
    cvr: 0.05 + (0.1 * index) / arms,
    ranking: { type: 'rotate', by: 1 + (index % 5) },
  });
  return { steps: STEPS, environment: { type: 'templates', arms: named('T', arms, arm) }, ...rest };
}

function stream(metrics: number, metric: object, rest: object = {}): Workload {
  return { steps: STEPS, stream: { metrics: named('m', metrics, () => metric) }, ...rest };
}

async function table<Item extends { type: string }>(
  items: readonly Item[],
  sizes: number[],
  unit: string,
  workloadOf: (item: Item, size: number) => Workload,
): Promise<void> {
  const rows: Record<string, Record<string, number>> = {};
  for (const item of items) {
    rows[item.type] = {};
    for (const size of sizes)
      rows[item.type][`${size} ${unit}`] = figure(1e9 / (await stepsPerSecond(workloadOf(item, size), SECONDS)));
  }
  console.table(rows);
}

/** Every registered component in the engine, small and large. */
export async function run(): Promise<void> {
  console.log('Nanoseconds a step. Policies:');
  await table(policies, ARMS, 'arms', ({ type }, arms) => shop(arms, { policy: { type } }));
  console.log('Guardrails, over thompson:');
  await table(guardrails, ARMS, 'arms', ({ type, example }, arms) =>
    shop(arms, { policy: { type: 'thompson' }, guardrails: { guardrail: { type, ...example } } }),
  );
  console.log('Streams:');
  await table(streamMetrics, METRICS, 'metrics', ({ type, example }, metrics) => stream(metrics, { type, ...example }));
  console.log('Detectors on normal streams, at a threshold that they never reach:');
  await table(detectors, METRICS, 'metrics', ({ type, multivariate }, metrics) => {
    const spec = { type, threshold: 1e6 };
    const all = multivariate ? { spec } : named('d', metrics, (index) => ({ ...spec, metric: `m${index}` }));
    return stream(metrics, { type: 'normal' }, { detectors: all });
  });
}
