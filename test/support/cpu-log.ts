import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../src/core/random';
import type { Access } from '../../src/sources/source';
import { labInProcess, scratchFolder } from './data';

export const STEP_MS = 300_000;
export const START = Date.UTC(2024, 1, 1);
export const CHANGE_ROW = 3080;

/** Two weeks of a server's load, every five minutes, which steps from 6 to 14. */
export function cpuLog(): [time: number, value: number][] {
  const random = new Random('cpu-log');
  return Array.from({ length: 4032 }, (_, row) => [
    START + row * STEP_MS,
    Number(((row < CHANGE_ROW ? 6 : 14) + 0.2 * random.normal()).toFixed(4)),
  ]);
}

/** The times of the alarms that a run raises on the log, read from `data` or else from a file. */
export async function alarmTimes(data?: object, credentials?: Access['credentials']): Promise<(string | undefined)[]> {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'cpu.csv'), `time,cpu\n${cpuLog().join('\n')}`);
  const detectors = { load: { type: 'cusum', metric: 'cpu', direction: 'up', k: 2, threshold: 60, warmup: 288 } };
  const text = JSON.stringify({ data: data ?? { type: 'csv', path: 'cpu.csv' }, detectors });
  const lab = labInProcess();
  const { result } = await lab
    .run({ text, file: 'cpu.drift.yaml', access: { folder, credentials } })
    .finally(() => lab.dispose());
  return result.variants[0].events.map(({ time }) => time);
}

/** The step is 40 standard deviations, less 2 for k, so the second changed row takes the sum past 60. */
export const ALARM_TIME = new Date(START + (CHANGE_ROW + 1) * STEP_MS).toISOString().replace('.000', '');
