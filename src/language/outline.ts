import type { Path } from '../core/problem';
import type { Range } from '../scenario/diagnostic';
import { childAt, isTree } from '../scenario/tree';
import { Draft } from './draft';

export interface Part {
  name: string;
  /** Of its key. */
  range: Range;
}

export interface Expected extends Part {
  /** Where it is written. */
  path: Path;
  /** The variant whose own it is. */
  variant?: string;
}

/** The parts of a scenario that can be run, or that a run says something of. */
export interface Outline {
  name?: string;
  /** The first key. Absent in an empty file. */
  top?: Range;
  onData: boolean;
  /** The `detectors` key, where one of them has no threshold yet. */
  uncalibrated?: Range;
  detectors: Part[];
  variants: Part[];
  expectations: Expected[];
}

export function outline(text: string): Outline {
  const draft = new Draft(text);
  const written = draft.value();
  const entries = (node: unknown): [string, unknown][] => (isTree(node) ? Object.entries(node) : []);
  const part = (name: string, ...path: string[]): Part => ({ name, range: draft.document.rangeOf(path, true) });
  const expected = (name: string, path: string[], variant?: string): Expected => ({
    ...part(name, ...path),
    path,
    variant,
  });

  const ofVariants = entries(written.variants).flatMap(([variant, changes]) =>
    entries(changes).flatMap(([dotted, value]) => {
      const path = ['variants', variant, dotted];
      if (dotted === 'expect') return entries(value).map(([name]) => expected(name, [...path, name], variant));
      return dotted.startsWith('expect.') && isTree(value)
        ? [expected(dotted.slice('expect.'.length), path, variant)]
        : [];
    }),
  );
  const [first] = Object.keys(written);
  const calibrates = entries(written.detectors).some(([, spec]) => childAt(spec, 'threshold') === undefined);
  return {
    name: written.name === undefined || isTree(written.name) ? undefined : written.name?.toString(),
    top: first === undefined ? undefined : part(first, first).range,
    onData: written.data !== undefined,
    uncalibrated: calibrates ? part('', 'detectors').range : undefined,
    detectors: entries(written.detectors).map(([name]) => part(name, 'detectors', name)),
    variants: entries(written.variants).map(([name]) => part(name, 'variants', name)),
    expectations: [...entries(written.expect).map(([name]) => expected(name, ['expect', name])), ...ofVariants],
  };
}
