import type * as z from 'zod';
import { describeDuration, parseDuration } from '../core/duration';
import { error, warning, type Path, type Problem } from '../core/problem';
import { parseMoment } from '../sources/time';
import { roleOf, walk } from './schema-walk';

/** How durations and times become steps. */
export interface Clock {
  stepMs?: number;
  /** On real data with times: the first row at or after a time or, for the end of a span, the last at or before it. */
  rowAt?(ms: number, end: boolean): number;
}

/** `Clock.rowAt` for rows in order of time. */
export function rowFinder(rows: number, timeOf: (row: number) => number): NonNullable<Clock['rowAt']> {
  return (ms, end) => {
    let low = 0;
    for (let high = rows; low < high;) {
      const middle = Math.floor((low + high) / 2);
      if (end ? timeOf(middle) <= ms : timeOf(middle) < ms) low = middle + 1;
      else high = middle;
    }
    return end ? Math.max(0, low - 1) : low;
  };
}

/** `rowMs` is the usual time between the rows of real data. */
export function checkStepLength(stepEvery: unknown, rowMs: number | undefined): Problem[] {
  const ms = typeof stepEvery === 'string' ? parseDuration(stepEvery) : undefined;
  if (ms === 0) return [error('out-of-range', ['stepEvery'], 'A step cannot last no time. Lengthen it.')];
  if (ms === undefined || rowMs === undefined || Math.abs(ms / rowMs - 1) < 0.1) return [];
  const message = `The data has a row every ${describeDuration(rowMs)}, so this miscounts every duration. Remove it; "every" under "data" gathers rows into longer steps.`;
  return [warning('step-length-differs', ['stepEvery'], message, { onKey: true, fix: { kind: 'remove' } })];
}

/** Rewrites each duration and time in `raw` as steps. One that cannot be becomes a harmless number, and a problem. */
export function convertToSteps(schema: z.ZodType, raw: unknown, clock: Clock): Problem[] {
  const problems: Problem[] = [];
  const refuse = (code: string, path: Path, message: string): number => {
    problems.push(error(code, path, message));
    return 1000;
  };
  walk(schema, raw, (part, value, path) => {
    const role = typeof value === 'string' ? roleOf(part) : undefined;
    if (role !== 'steps' && role !== 'span' && role !== 'moment') return undefined;
    const text = value as string;
    const ms = parseDuration(text.trim());
    if (ms === undefined) {
      const time = role === 'moment' ? parseMoment(text) : undefined;
      if (time === undefined) return undefined;
      return (
        clock.rowAt?.(time, path.at(-1) === 'to') ??
        refuse(
          'no-times',
          path,
          `"${text}" is a time, but only real data with a time column has times. Give a step instead.`,
        )
      );
    }
    if (clock.stepMs === undefined) {
      return refuse(
        'no-step-length',
        path,
        `"${text}" is a duration, but steps have no length here. Add "stepEvery: 5m" or the like, or give a number of steps.`,
      );
    }
    const steps = ms / clock.stepMs;
    if (role === 'span') return steps;
    if (ms > 0 && steps < 0.5)
      return refuse(
        'under-a-step',
        path,
        `"${text}" is less than one step of ${describeDuration(clock.stepMs)}. Lengthen it.`,
      );
    const { minValue, maxValue } = part as z.ZodNumber;
    const whole = Math.round(steps);
    if (whole >= minValue! && whole <= maxValue!) return whole;
    const [bound, limit, cure] = whole < minValue! ? ['least', minValue!, 'Lengthen'] : ['most', maxValue!, 'Shorten'];
    const message = `"${text}" is ${whole} steps of ${describeDuration(clock.stepMs)}, and this takes at ${bound} ${limit}. ${cure} it.`;
    return refuse('out-of-range', path, message);
  });
  return problems;
}
