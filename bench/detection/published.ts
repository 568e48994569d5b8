import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { average, round, type Desk } from './desk';

const MARGIN = 5;

interface Truth {
  annotations: Record<string, number[]>;
  publishedF1: Record<string, number>;
}

/** How many marks have a prediction of their own within the margin. */
function matches(marks: Iterable<number>, predictions: readonly number[]): number {
  const free = new Set(predictions);
  for (const mark of [...marks].sort((a, b) => a - b)) {
    const [nearest] = [...free].sort((a, b) => Math.abs(a - mark) - Math.abs(b - mark));
    if (Math.abs(nearest - mark) <= MARGIN) free.delete(nearest);
  }
  return new Set(predictions).size - free.size;
}

/** The F1 of van den Burg and Williams (2020), for which the start of a series counts as a change. */
function f1(changes: readonly number[], { annotations }: Truth): number {
  const predictions = [...new Set([0, ...changes])];
  const people = Object.values(annotations).map((marks) => [0, ...marks]);
  const precision = matches(new Set(people.flat()), predictions) / predictions.length;
  const recall = average(people.map((marks) => matches(marks, predictions) / marks.length));
  return (2 * precision * recall) / (precision + recall);
}

/** The target is a mean above 0.70. */
export async function tcpd(desk: Desk, folder: string): Promise<object[]> {
  const truths: Record<string, Truth> = JSON.parse(readFileSync(join(folder, 'truth.json'), 'utf8'));
  const scores = [];
  for (const [series, truth] of Object.entries(truths)) {
    const changes = (await desk.scan(join(folder, `${series}.csv`))).map(({ changeStep }) => changeStep);
    scores.push({ series, auto: f1(changes, truth), nothing: f1([], truth), changes: changes.join(' ') });
  }
  const meanOf = (key: 'auto' | 'nothing'): number => average(scores.map((score) => score[key]));
  return [...scores, { series: 'mean', auto: meanOf('auto'), nothing: meanOf('nothing'), changes: '' }].map((row) => ({
    ...row,
    auto: round(row.auto),
    nothing: round(row.nothing),
  }));
}

/** Its labels mark anomalies, not only lasting changes, so the alarms are listed to be held against the charts. */
export async function nab(desk: Desk, folder: string): Promise<object[]> {
  const table = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.csv'))) {
    for (const { changeStep, step, aspect, before, after } of await desk.scan(join(folder, file))) {
      table.push({ file, changeStep, step, aspect, before: round(before), after: round(after) });
    }
  }
  return table;
}
