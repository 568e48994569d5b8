import { basename, dirname } from 'node:path';
import { Document, isMap, visit } from 'yaml';
import { DEFAULT_BUDGET } from '../core/budget';
import { error, ProblemError } from '../core/problem';
import { dataSpecFor } from '../sources';
import { openRecords } from '../sources/files';
import type { Access } from '../sources/source';
import { InvalidScenario, type ScenarioInput } from './run';

const START = { line: 1, column: 1, offset: 0 };

/** The scenario that a scan stands for: `auto` on every numeric column, under one budget. */
export async function scanInput(file: string, outer: Access): Promise<ScenarioInput> {
  const access = { ...outer, folder: dirname(file) };
  const data = dataSpecFor(basename(file));
  let metrics: string[];
  try {
    // The head of the file will not do: a column that is empty there may turn out to hold text.
    ({ metrics } = await openRecords(data, access));
    if (metrics.length === 0)
      throw new ProblemError(error('no-metrics', [], 'The file has no column of numbers to scan.'));
  } catch (thrown) {
    throw thrown instanceof ProblemError
      ? new InvalidScenario([{ ...thrown.problem, range: { start: START, end: START } }])
      : thrown;
  }
  const detectors = new Map(
    metrics.map((metric) => [metric === '__proto__' ? 'proto' : metric, { type: 'auto', metric }]),
  );
  const document = new Document({ name: basename(file), data, falseAlarmEvery: DEFAULT_BUDGET, detectors });
  visit(document, {
    Pair(_, { key, value }, { length: depth }) {
      if (depth > 2 && isMap(value)) value.flow = true;
      if (depth === 2 && String(key) !== 'name') Object.assign(key as object, { spaceBefore: true });
      if (depth === 2 && String(key) === 'falseAlarmEvery') {
        Object.assign(key as object, {
          commentBefore:
            ' One false alarm in this many rows, over all detectors. With times, a duration such as 30d works too.',
        });
      }
    },
  });
  return { text: document.toString({ lineWidth: 0 }), file, access };
}
