import { definitionOf, type Component } from '../core/component';
import { detectors } from '../core/detectors';
import { environments } from '../core/environments';
import { DEFAULT_BUDGET } from '../core/budget';
import { streamMetrics } from '../core/streams';
import { dataSources } from '../sources';
import { exampleOf } from './markdown';

export interface Starter {
  label: string;
  summary: string;
  sections: Record<string, unknown>;
}

/** A whole scenario for each kind of source, for a file that has none yet. */
export function starters(): Starter[] {
  const example = (definitions: readonly Component[], type: string): object =>
    exampleOf(definitionOf(definitions, { type }));
  const alarm = { detectors: { alarm: { ...example(detectors, 'auto'), falseAlarmEvery: DEFAULT_BUDGET } } };
  return [
    ...environments.map((definition) => {
      const knobs = definition.shape(definition.example).knobs ?? [];
      const rate = knobs.findLast(({ path }) => path.at(-1) === knobs[0].path.at(-1))!;
      return {
        label: `environment: ${definition.type}`,
        summary: definition.summary,
        sections: {
          environment: exampleOf(definition),
          drift: [{ at: 1500, scale: { [rate.name]: 0.2 } }],
          policy: { type: 'thompson' },
          ...alarm,
        },
      };
    }),
    {
      label: 'stream: normal',
      summary: 'A synthetic metric whose mean falls.',
      sections: {
        stream: { metrics: { reward: example(streamMetrics, 'normal') } },
        drift: [{ at: 1500, shift: { 'reward.mean': -1 } }],
        ...alarm,
      },
    },
    ...dataSources.map((definition) => ({
      label: `data: ${definition.type}`,
      summary: definition.summary,
      sections: { data: exampleOf(definition), ...alarm },
    })),
  ];
}
