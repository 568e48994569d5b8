import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ROOT } from './command';

export interface Workload {
  steps: number;
  [key: string]: unknown;
}

export const named = <T>(prefix: string, count: number, value: (index: number) => T): Record<string, T> =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [prefix + index, value(index)]));

const asPrinted = join(ROOT, 'examples/chapter/lab-10-2-as-printed.drift.yaml');
export const chapterDemo: Workload = {
  ...parse(readFileSync(asPrinted, 'utf8')),
  variants: undefined,
  expect: undefined,
};

export function threeArms(policy: string): Workload {
  const arms = { A: { p: 0.3 }, B: { p: 0.5 }, C: { p: 0.9 } };
  return { steps: 5000, environment: { type: 'bernoulli', arms }, policy: { type: policy } };
}

export function normalStream(detector: object): Workload {
  return { steps: 5000, stream: { metrics: { x: { type: 'normal', mean: 5 } } }, detectors: { detector } };
}

export const pageHinkley = normalStream({ type: 'page-hinkley', direction: 'down', delta: 0.5, threshold: 18.4 });
