import { createRequire } from 'node:module';
import type * as Api from '../src/api';
import { Random } from '../src/core/random';
import { cpuSeconds } from './support/cpu';
import { named } from './support/workloads';

const STEPS = 3_000_000;
const LONGER = 5;
const DRAWS = 2 ** 16;

interface Case {
  scenario: Record<string, unknown>;
  /** Returns the loop that a service would run. */
  serve(api: typeof Api, scenario: Record<string, unknown>): Promise<(steps: number) => void>;
}

const random = new Random('api');
const normals = Float64Array.from({ length: DRAWS }, () => random.normal());
const uniforms = Float64Array.from({ length: DRAWS }, () => random.uniform());

function monitor(metrics: number, detector: object, observe: (monitor: Api.Monitor, step: number) => void): Case {
  return {
    scenario: {
      steps: STEPS / metrics,
      stream: { metrics: named('m', metrics, () => ({ type: 'normal' })) },
      detectors: named('d', metrics, (index) => ({ ...detector, metric: `m${index}` })),
    },
    async serve(api, scenario) {
      const made = await api.createMonitor(scenario);
      return (steps) => {
        for (let step = 0; step < steps; step++) observe(made, step);
      };
    },
  };
}

function bandit(arms: number, policy: object, more: object = {}): Case {
  const rates = named('T', arms, (index) => ({ cvr: 0.05 + (0.1 * index) / arms }));
  return {
    scenario: { steps: Math.round(STEPS / arms), environment: { type: 'templates', arms: rates }, policy, ...more },
    async serve(api, scenario) {
      const made = await api.createBandit(scenario);
      const cvrs = new Map(Object.entries(rates).map(([arm, { cvr }]) => [arm, cvr]));
      return (steps) => {
        for (let step = 0; step < steps; step++) {
          const choice = made.choose();
          const cvr = Number(uniforms[step % DRAWS] < cvrs.get(choice.arm)!);
          made.learn(choice, cvr, { cvr });
        }
      };
    },
  };
}

const pageHinkley = { type: 'page-hinkley', delta: 0.5, threshold: 20 };
const rows = Array.from({ length: 1024 }, () => named('m', 50, () => random.normal()));
const times = Array.from({ length: DRAWS }, (_, step) => new Date(1.7e12 + step * 60_000).toISOString());

const CASES: Record<string, Case> = {
  'page-hinkley, a number': monitor(1, pageHinkley, (made, step) => made.observe(normals[step % DRAWS])),
  'page-hinkley, a row': monitor(1, pageHinkley, (made, step) => made.observe({ m0: normals[step % DRAWS] })),
  'page-hinkley, a number and an ISO time': monitor(1, pageHinkley, (made, step) =>
    made.observe(normals[step % DRAWS], times[step % DRAWS]),
  ),
  'page-hinkley, reading its evidence': monitor(1, pageHinkley, (made, step) => {
    made.observe(normals[step % DRAWS]);
    return made.evidence.d0;
  }),
  'glr, a number': monitor(1, { type: 'glr', threshold: 20 }, (made, step) => made.observe(normals[step % DRAWS])),
  'page-hinkley on 50 metrics': monitor(50, pageHinkley, (made, step) => made.observe(rows[step % rows.length])),
  'thompson, 3 arms': bandit(3, { type: 'thompson' }),
  'thompson, 200 arms': bandit(200, { type: 'thompson' }),
  'thompson, 3 arms, guardrail and detector': bandit(
    3,
    { type: 'thompson' },
    { guardrails: { margin: { type: 'cm2-floor' } }, detectors: { drop: { ...pageHinkley, metric: 'cvr' } } },
  ),
};

/** The built package, loaded anew so that one case does not slow the next. A run gets a new thread likewise. */
function freshApi(): typeof Api {
  const load = createRequire(__filename);
  delete load.cache[load.resolve('../dist/api.js')];
  return load('../dist/api.js');
}

async function leastSeconds(work: () => unknown): Promise<number> {
  return Math.min(await cpuSeconds(work), await cpuSeconds(work), await cpuSeconds(work));
}

/** A service's calls, a step at a time, beside the same scenario in the engine's own loop. It needs no data set. */
export async function run(): Promise<void> {
  const table = [];
  for (const [name, { scenario, serve }] of Object.entries(CASES)) {
    const api = freshApi();
    const steps = scenario.steps as number;
    const engineFor = (count: number): Promise<number> =>
      leastSeconds(() => api.run({ ...scenario, steps: count, replicates: 1 }, { workers: 1 }));
    // Less the cost of starting a run, which a long one makes a small part.
    const engine = ((await engineFor(LONGER * steps)) - (await engineFor(1))) / LONGER;
    const loop = await serve(api, scenario);
    const served = await leastSeconds(() => loop(steps));
    table.push({
      work: name,
      'API, ns a step': Math.round((1e9 * served) / steps),
      'engine, ns a step': Math.round((1e9 * engine) / steps),
      'speed against the engine': +(engine / served).toFixed(2),
    });
  }
  console.table(table);
}
