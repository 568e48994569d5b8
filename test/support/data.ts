import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { ProblemError, type Problem } from '../../src/core/problem';
import { Lab } from '../../src/runner/lab';
import { performTask } from '../../src/runner/tasks';
import { dataSources, dataSpecFor } from '../../src/sources';
import type { Access, DataDefinition, Spool } from '../../src/sources/source';
import { openTable } from '../../src/sources/spool';

let root: string | undefined;

/** An empty folder, removed when the tests end. */
export function scratchFolder(): string {
  if (root === undefined) {
    root = mkdtempSync(join(tmpdir(), 'driftlab-test-'));
    process.once('exit', () => rmSync(root!, { recursive: true, force: true }));
  }
  return mkdtempSync(join(root, 'case-'));
}

export function labInProcess(): Lab {
  return new Lab({
    workerFile: '',
    executor: { capacity: 1, run: async (task) => performTask(task), dispose: async () => {} },
  });
}

export type DataSpec = { type: string } & Record<string, unknown>;

export function sourceOf(spec: DataSpec): { definition: DataDefinition; params: Record<string, unknown> } {
  const definition = dataSources.find(({ type }) => type === spec.type)!;
  return { definition, params: z.looseObject(definition.params).parse(spec) };
}

export interface Loaded extends Spool {
  names: string[];
  /** Each row's time, then its values. */
  table: number[][];
}

export async function load(spec: DataSpec, access: Partial<Access> = {}): Promise<Loaded> {
  const folder = scratchFolder();
  const { definition, params } = sourceOf(spec);
  const spool = await definition.load(params, { folder, ...access }, join(folder, 'spool'));
  const width = spool.columns.length + 1;
  const values = new Float64Array(spool.rows * width);
  const table = openTable(spool);
  assert.equal(table.read(0, values), spool.rows);
  table.close();
  const rows = Array.from({ length: spool.rows }, (_, row) => [...values.subarray(row * width, (row + 1) * width)]);
  return { ...spool, names: spool.columns.map(({ name }) => name), table: rows };
}

export function loadText(
  text: string | Buffer,
  params: Record<string, unknown> = {},
  name = 'data.csv',
): Promise<Loaded> {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return load({ ...dataSpecFor(path), ...params });
}

export async function problemOf(attempt: Promise<unknown>): Promise<Problem> {
  const thrown = await attempt.then(
    () => assert.fail('It was accepted.'),
    (cause: unknown) => cause,
  );
  if (!(thrown instanceof ProblemError)) throw thrown;
  return thrown.problem;
}

/** Waits for a condition, and fails if it has not come about in 20 seconds. */
export async function until(condition: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 20_000; !(await condition()); await sleep(10)) {
    assert.ok(Date.now() < deadline, `Timed out waiting for ${condition}`);
  }
}
