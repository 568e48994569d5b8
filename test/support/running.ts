import assert from 'node:assert/strict';
import type { DriftEvent } from '../../src/core/events';
import type { VariantResult } from '../../src/results/result';
import type { Run, ScenarioInput } from '../../src/runner/run';
import { folderWith } from './cli';
import { labInProcess } from './data';

export function inputOf(text: string, files: Record<string, string> = {}): ScenarioInput {
  return { text, file: 'test.drift.yaml', access: { folder: folderWith(files) } };
}

export async function run(text: string, files?: Record<string, string>): Promise<Run> {
  const lab = labInProcess();
  try {
    return await lab.run(inputOf(text, files));
  } finally {
    await lab.dispose();
  }
}

export interface Played extends VariantResult {
  /** A column of the first replicate, step by step. Runs of up to 2,000 steps have them. */
  series(name: string, role?: string): number[];
  stepsOf(kind: DriftEvent['kind']): number[];
  /** A result path's value in each replicate. */
  each(path: string): number[];
}

export async function playAll(text: string, files?: Record<string, string>): Promise<Played[]> {
  const { result, traces, outcomes } = await run(text, files);
  return result.variants.map((variant, index) => ({
    ...variant,
    series(name, role) {
      const { bucketSteps, series } = traces[index]!;
      assert.equal(bucketSteps, 1);
      return [...series.find((one) => one.name === name && (role ?? one.role) === one.role)!.mean];
    },
    stepsOf: (kind) => variant.events.filter((event) => event.kind === kind).map(({ step }) => step),
    each: (path) => [...outcomes[index][path]],
  }));
}

export async function play(text: string, files?: Record<string, string>): Promise<Played> {
  return (await playAll(text, files))[0];
}

export function assertNear(actual: number | null | undefined, expected: number, tolerance = 1e-9): void {
  assert.ok(
    typeof actual === 'number' && Math.abs(actual - expected) <= tolerance,
    `${actual} is not ${expected} ± ${tolerance}`,
  );
}

export function assertAllNear(actual: number[], expected: number[]): void {
  const rounded = (values: number[]) => values.map((value) => Number(value.toFixed(9)) + 0);
  assert.deepEqual(rounded(actual), rounded(expected));
}

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
export const mean = (values: number[]): number => sum(values) / values.length;

export function covariance(a: number[], b = a): number {
  const [meanA, meanB] = [mean(a), mean(b)];
  return sum(a.map((value, i) => (value - meanA) * (b[i] - meanB))) / (a.length - 1);
}

export const correlation = (a: number[], b: number[]): number =>
  covariance(a, b) / Math.sqrt(covariance(a) * covariance(b));

/** `runs([2, 0], [3, 1])` is 0, 0, 1, 1, 1. */
export const runs = (...parts: [count: number, value: number][]): number[] =>
  parts.flatMap(([count, value]) => Array<number>(count).fill(value));

/** JSON would hide them as null. */
export function assertNoNaN(value: unknown, path = 'result'): void {
  if (typeof value === 'number') assert.ok(Number.isFinite(value), `${path} is ${value}`);
  else if (typeof value === 'string') assert.doesNotMatch(value, /\bNaN\b|\bundefined\b/, path);
  else for (const [key, part] of Object.entries(value ?? {})) assertNoNaN(part, `${path}.${key}`);
}
