/**
 * Everything that changes in a component: numbers, booleans, strings, typed arrays, and arrays and objects of these.
 * Keeping it plain gives reset, checkpoint, rollback, drill-down and saving to disk with no code in the component.
 */
export type State = object;

export interface Stateful {
  readonly state: State;
}

type Tree = Record<string, unknown>;
type Numbers = Float64Array | Int32Array | Uint32Array | Uint8Array;

const ARRAY_TYPES = {
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
};

function isNumbers(value: unknown): value is Numbers {
  return ArrayBuffer.isView(value);
}

function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null;
}

export function copyState<T>(state: T): T {
  if (!isTree(state)) return state;
  if (isNumbers(state)) return state.slice() as T;
  if (Array.isArray(state)) return state.map(copyState) as T;
  const copy: Tree = {};
  for (const key in state) copy[key] = copyState(state[key]);
  return copy as T;
}

/**
 * Makes `target` equal to `saved` in place. Nested objects, and typed arrays of the same length, keep their identity,
 * so a component may hold on to them. An array that it regrows must always be read through `state`.
 */
export function restoreState(target: State, saved: State): void {
  const into = target as Tree;
  const from = saved as Tree;
  if (Array.isArray(target)) target.length = (saved as unknown[]).length;
  else for (const key in into) if (!(key in from)) delete into[key];
  for (const key in from) {
    const value = from[key];
    const current = into[key];
    if (isNumbers(value)) {
      if (isNumbers(current) && current.length === value.length) current.set(value);
      else into[key] = value.slice();
    } else if (isTree(value) && isTree(current)) restoreState(current, value);
    else into[key] = copyState(value);
  }
}

/** JSON text that keeps typed arrays, NaN and infinities. */
export function encodeState(state: State): string {
  return JSON.stringify(state, (_key, value: unknown) => {
    if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
    return isNumbers(value) ? { $array: value.constructor.name, values: Array.from(value) } : value;
  });
}

export function decodeState<T extends State = State>(text: string): T {
  return JSON.parse(text, (_key, value: unknown) => {
    if (!isTree(value)) return value;
    if ('$number' in value) return Number(value.$number);
    if ('$array' in value) return new ARRAY_TYPES[value.$array as keyof typeof ARRAY_TYPES](value.values as number[]);
    return value;
  }) as T;
}
