import assert from 'node:assert/strict';
import * as z from 'zod';
import { componentSchema, type Component } from '../../src/core/component';
import { detectors } from '../../src/core/detectors';
import { Simulation } from '../../src/core/engine/simulation';
import { environments } from '../../src/core/environments';
import { rankingRules } from '../../src/core/environments/ranking-rules';
import { guardrails } from '../../src/core/guardrails';
import { adaptations } from '../../src/core/monitor/adapt';
import { checkpoint, restores } from '../../src/core/monitor/on-alarm';
import { policies } from '../../src/core/policies';
import { streamMetrics } from '../../src/core/streams';
import { dataSources } from '../../src/sources';
import { alertTargets } from '../../src/sources/alerts';
import { labInProcess } from '../support/data';
import { assertNoNaN, inputOf } from '../support/running';

const ARMS = { T0: { cvr: 0.3, price: 5 }, T1: { cvr: 0.8, price: 9, ranking: { type: 'shuffle-top' } } };
const SHOP = {
  environment: { type: 'templates', noise: 0.1, noiseFeatures: 2, arms: ARMS },
  policy: { type: 'thompson' },
  drift: [{ at: 700, set: { 'T1.cvr': 0.05 } }],
};
const STREAM = {
  stream: { metrics: { x: { type: 'normal' }, y: { type: 'normal' } } },
  drift: [{ at: 505, set: { 'x.mean': 6 } }],
};
const responding = (onAlarm: object) => ({
  ...SHOP,
  detectors: { d: { type: 'page-hinkley', threshold: 40 } },
  onAlarm: { fallback: { type: 'static' }, ...onAlarm },
});
const THRESHOLDS: Record<string, number> = { ewma: 4, 'page-hinkley': 20 };
const FILES = {
  'metrics.csv': ['x', ...Array.from({ length: 1000 }, (_, i) => i % 7)].join('\n'),
  'metrics.jsonl': Array.from({ length: 1000 }, (_, i) => `{"x":${i % 7}}`).join('\n'),
};

/** Each kind's registry, and a scenario around one of its components. Those that need a server have none. */
const KINDS: [string, readonly Component[], (spec: { type: string }) => object | undefined][] = [
  ['environment', environments, (environment) => ({ environment, policy: SHOP.policy })],
  [
    'environment with late rewards',
    environments,
    (spec) => ({ environment: { ...spec, rewardDelay: { mean: 9 } }, policy: SHOP.policy }),
  ],
  ['stream metric', streamMetrics, (x) => ({ stream: { metrics: { x } } })],
  ['policy', policies, (policy) => ({ ...SHOP, policy })],
  ['fallback', [...policies, checkpoint], (fallback) => responding({ fallback })],
  ['adapt', adaptations, (adapt) => responding({ adapt })],
  ['restore', restores, (restore) => responding({ restore })],
  ['guardrail', guardrails, (g) => ({ ...SHOP, guardrails: { g } })],
  [
    'ranking',
    rankingRules,
    (ranking) => ({
      ...SHOP,
      environment: {
        ...SHOP.environment,
        deltaRank: { measure: 'weighted' },
        arms: { ...ARMS, T0: { cvr: 0.3, ranking } },
      },
    }),
  ],
  [
    'detector',
    detectors,
    (spec) => {
      const watched = detectors.find(({ type }) => type === spec.type)!.multivariate ? {} : { metric: 'x' };
      const limits = { 'detectors.d.delay': { max: 40 }, 'detectors.d.missed': { max: 0 } };
      return {
        ...STREAM,
        detectors: { d: { ...spec, ...watched, threshold: THRESHOLDS[spec.type] ?? 12 } },
        expect: limits,
      };
    },
  ],
  ['data', dataSources, (data) => ('path' in data ? { data } : undefined)],
  ['alert', alertTargets, () => undefined],
];

function nextRows(simulation: Simulation): number[][] {
  return Array.from({ length: 200 }, () => {
    simulation.advance(simulation.step + 1);
    return [...simulation.row];
  });
}

for (const [kind, components, around] of KINDS) {
  describe(`each ${kind}`, () => {
    it('has a type of its own, a summary, a word on every parameter and a valid example', () => {
      assert.equal(new Set(components.map(({ type }) => type)).size, components.length);
      for (const component of components) {
        const { type, summary, params, example } = component;
        assert.match(type, /^[a-z][a-z\d-]*$/);
        assert.match(summary, /^[A-Z].*\.$/s);
        for (const [key, param] of Object.entries(params))
          assert.ok((param as z.ZodType).description, `${type}.${key}`);
        assert.deepEqual(component.check?.(componentSchema(component).parse({ type, ...example })) ?? [], []);
      }
    });

    for (const { type, example } of components) {
      const scenario = around({ type, ...example });
      if (scenario === undefined) continue;
      it(`such as ${type} runs to finite results, and resumes from a checkpoint as if never stopped`, async () => {
        const input = inputOf(JSON.stringify({ steps: 1000, replicates: 3, ...scenario }), FILES);
        const lab = labInProcess();
        try {
          const { result, diagnostics } = await lab.run(input);
          assertNoNaN(result);
          assert.deepEqual(
            diagnostics.filter(({ severity }) => severity === 'error'),
            [],
          );
          if ('onAlarm' in scenario) assert.ok(result.variants[0].summary.fallbacks.mean! > 0);
          if (kind === 'data') return;
          const opened = await lab.openScenario(input);
          const [variant] = opened.variants();
          const { experiment } = (await lab.prepare(opened.jobOf(variant), variant.budgets)).job;
          const [whole, resumed] = [0, 0].map(() => new Simulation(experiment, {}, 0));
          for (const step of [502, 760]) {
            whole.advance(step);
            resumed.load(structuredClone(whole.save()));
            assert.deepEqual(nextRows(resumed), nextRows(whole));
          }
        } finally {
          await lab.dispose();
        }
      });
    }
  });
}
