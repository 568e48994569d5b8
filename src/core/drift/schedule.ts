import type { Path } from '../problem';
import type { DriftEntry, Edit, Knob } from './drift';

/** A drift entry with its first step drawn. */
export interface TimedDrift {
  entry: DriftEntry;
  edits: readonly Edit[];
  at: number;
}

/** A true change, and the step at which the chance to catch it ends. */
export interface ChangeSpan {
  step: number;
  until: number;
}

function lengthOf(entry: DriftEntry): number {
  return entry.for ?? (entry.every === undefined ? Infinity : Math.floor(entry.every / 2));
}

function ageAt({ entry, at }: TimedDrift, step: number): number {
  return entry.every === undefined || step < at ? step - at : (step - at) % entry.every;
}

/** How far, from 0 to 1, the values have gone towards the new ones. */
function progress(entry: DriftEntry, age: number): number {
  if (age < 0 || age >= lengthOf(entry)) return 0;
  const ramp = entry.over ? Math.min(1, (age + 1) / entry.over) : 1;
  return entry.period === undefined ? ramp : (ramp * (1 - Math.cos((2 * Math.PI * (age + 1)) / entry.period))) / 2;
}

function stepsUntilMove(entry: DriftEntry, age: number): number {
  if (age < 0) return -age;
  if (age >= lengthOf(entry)) return (entry.every ?? Infinity) - age;
  return entry.period !== undefined || age + 1 < (entry.over ?? 0) ? 1 : lengthOf(entry) - age;
}

function writeAt(params: object, path: Path, value: unknown): void {
  let node = params as Record<string | number, unknown>;
  for (let i = 0; i < path.length - 1; i++) {
    if (!Object.hasOwn(node, path[i])) node[path[i]] = {};
    node = node[path[i]] as typeof node;
  }
  node[path[path.length - 1]] = value;
}

/** Moves a source's parameters. They depend on the step alone, so a run can resume anywhere. */
export class DriftSchedule {
  private readonly drifts: readonly TimedDrift[];
  private readonly knobs: readonly Knob[];
  /** For each drift, the index in `knobs` of each edit. */
  private readonly slots: readonly number[][];
  private readonly values: Float64Array;
  private readonly moved: Uint8Array;

  constructor(drifts: readonly TimedDrift[]) {
    this.drifts = drifts.toSorted((a, b) => a.at - b.at);
    const slotOf = new Map<Knob, number>();
    this.slots = this.drifts.map(({ edits }) =>
      edits.map(({ knob }) => slotOf.get(knob) ?? slotOf.set(knob, slotOf.size).size - 1),
    );
    this.knobs = [...slotOf.keys()];
    this.values = new Float64Array(this.knobs.length);
    this.moved = new Uint8Array(this.knobs.length);
  }

  /** Writes the values in force at `step` into `params`, and returns the next step at which they differ. */
  apply(step: number, params: object): number {
    const { drifts, knobs, values, moved } = this;
    let wait = Infinity;
    for (let slot = 0; slot < knobs.length; slot++) values[slot] = Number(knobs[slot].value);
    moved.fill(0);
    for (let d = 0; d < drifts.length; d++) {
      const { entry, edits } = drifts[d];
      const age = ageAt(drifts[d], step);
      const share = progress(entry, age);
      wait = Math.min(wait, stepsUntilMove(entry, age));
      for (let e = 0; e < edits.length && share > 0; e++) {
        const { operation, amount } = edits[e];
        const slot = this.slots[d][e];
        const old = values[slot];
        const target = operation === 'set' ? amount : operation === 'scale' ? old * amount : old + amount;
        values[slot] = share === 1 ? target : old + share * (target - old);
        moved[slot] = 1;
      }
    }
    for (let slot = 0; slot < knobs.length; slot++) {
      const { path, value, inherited } = knobs[slot];
      const now = typeof value === 'boolean' ? values[slot] >= 0.5 : values[slot];
      writeAt(params, path, inherited && !moved[slot] ? undefined : now);
    }
    return step + wait;
  }

  /** Each onset, with `known` changes among them. A return to the old values ends a change and is not scored itself. */
  changes(runSteps: number, known: readonly number[] = []): ChangeSpan[] {
    const ends = new Map<number, number>(known.map((step) => [step, runSteps]));
    for (const { entry, at } of this.drifts) {
      for (let step = at; step < runSteps; step += entry.every ?? Infinity) {
        ends.set(step, Math.max(ends.get(step) ?? 0, step + lengthOf(entry)));
      }
    }
    const onsets = [...ends.keys()].filter((step) => step < runSteps).sort((a, b) => a - b);
    return onsets.map((step, i) => ({ step, until: Math.min(ends.get(step)!, onsets[i + 1] ?? runSteps) }));
  }
}
