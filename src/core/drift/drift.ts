import * as z from 'zod';
import { moment, steps } from '../component';
import type { Path } from '../problem';

const amounts = z.record(z.string(), z.number()).optional();

export const driftEntry = z.strictObject({
  at: z
    .union([
      moment(),
      z.strictObject({ from: moment().describe('Earliest step.'), to: moment().describe('Latest step.') }),
    ])
    .optional()
    .describe(
      'First step under the new values, or `{ from, to }` to draw it for each replicate. ' +
        'By default, halfway through a simulation, and anywhere in the middle half of real data.',
    ),
  set: z
    .record(z.string(), z.union([z.number(), z.boolean(), z.array(z.array(z.number()))]))
    .optional()
    .describe('New values, by `ARM.key`, `METRIC.key` or `correlation`. `*` matches any name.'),
  scale: amounts.describe('Factors to multiply by. On real data, by metric name.'),
  shift: amounts.describe('Amounts to add. On real data, by metric name.'),
  over: steps(0).optional().describe('Ramp to the new values over this many steps.'),
  for: steps().optional().describe('Return to the old values after this many steps.'),
  every: steps(2).optional().describe('Repeat at this interval, lasting `for` steps or else half of it.'),
  period: steps(2).optional().describe('Swing smoothly to the new values and back, once in this many steps.'),
});

export type DriftEntry = z.output<typeof driftEntry>;

export const OPERATIONS = ['set', 'scale', 'shift'] as const;
export type Operation = (typeof OPERATIONS)[number];

/** A parameter that drift can move. The source reads it from its own copy of the parameters, at `path`. */
export interface Knob {
  name: string;
  path: Path;
  /** Before any drift. */
  value: number | boolean;
  /** It follows another value until drift names it outright, so `*` passes it by. */
  inherited?: boolean;
  /** The one operation that reaches it, and another name for it: for changes injected into real data. */
  only?: { operation: Operation; alias: string };
}

export interface Edit {
  knob: Knob;
  operation: Operation;
  amount: number;
}

/** The knobs that a key of `set`, `scale` or `shift` refers to. */
export function knobsNamed(knobs: readonly Knob[], operation: Operation, key: string): Knob[] {
  const reachable = knobs.filter(({ only }) => (only?.operation ?? operation) === operation);
  const named = reachable.filter(({ name, only }) => name === key || only?.alias === key);
  const star = key.indexOf('*');
  if (named.length > 0 || star < 0) return named;
  const [head, tail] = [key.slice(0, star), key.slice(star + 1)];
  return reachable.filter(({ name, inherited }) => !inherited && name.startsWith(head) && name.endsWith(tail));
}

export function editsOf(entry: DriftEntry, knobs: readonly Knob[]): Edit[] {
  return OPERATIONS.flatMap((operation) =>
    Object.entries(entry[operation] ?? {}).flatMap(([key, amount]) =>
      knobsNamed(knobs, operation, key).map((knob) => ({
        knob,
        operation,
        // A matrix is one knob for each cell, all of the same name.
        amount: Array.isArray(amount) ? amount[knob.path[1] as number][knob.path[2] as number] : Number(amount),
      })),
    ),
  );
}

/** Where an entry's first step is drawn from. */
export function onsetRange(entry: DriftEntry, runSteps: number, onData: boolean): { from: number; to: number } {
  if (typeof entry.at === 'object') return entry.at;
  if (entry.at === undefined && onData) return { from: Math.floor(runSteps / 4), to: Math.floor(runSteps * 0.75) };
  const at = entry.at ?? Math.floor(runSteps / 2);
  return { from: at, to: at };
}
