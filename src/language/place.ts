import type * as z from 'zod';
import { OPERATIONS, type Knob, type Operation } from '../core/drift/drift';
import type { Path } from '../core/problem';
import { copyState } from '../core/state';
import { applyOverride, resolveDotted } from '../scenario/overrides';
import { scenarioSchema } from '../scenario/schema';
import { schemaAt } from '../scenario/schema-walk';
import { isTree, valueAt, type Tree } from '../scenario/tree';

/** A part of the scenario that runs. Inside a variant or a sweep, that is the part which the override reaches. */
export interface Place {
  /** The file with the overrides at hand applied, and without `variants` and `sweep`. */
  scenario: Tree;
  /** It starts with `variants` or `sweep` only where no dotted path has been written yet. */
  path: Path;
  /** Wrappers and all. */
  schema?: z.ZodType;
  value: unknown;
}

/** Undefined under a dotted path that leads nowhere. */
export function placeOf(written: Tree, path: Path): Place | undefined {
  const filled = Object.entries(written).filter(([key, value]) => value !== null && !isGrid(key));
  const scenario = copyState(Object.fromEntries(filled));
  const override = (dotted: string, value: unknown, keepsPlace: boolean): Path | undefined => {
    const targets = resolveDotted(scenario, dotted, []);
    if (!Array.isArray(targets)) return undefined;
    if (value !== undefined && (value !== null || !keepsPlace)) applyOverride(scenario, targets, value);
    return targets[0];
  };
  const at = (target: Path | undefined, rest: Path = []): Place | undefined =>
    target && placeIn(scenario, [...target, ...rest]);

  if (path[0] === 'sweep' && path.length > 1) {
    return at(
      override(String(path[1]), path.length > 2 ? valueAt(written, path.slice(0, 3)) : null, true),
      path.slice(3),
    );
  }
  const changes = path[0] === 'variants' && path.length > 1 ? valueAt(written, path.slice(0, 2)) : undefined;
  let target: Path | undefined;
  for (const [dotted, value] of Object.entries(isTree(changes) ? changes : {})) {
    const reached = override(dotted, value, dotted === path[2]);
    if (dotted === path[2]) target = reached;
  }
  if (path[0] === 'variants' && path.length > 2) return at(target, path.slice(3));
  return { ...at(path)!, value: valueAt(written, path) };
}

export function placeIn(scenario: Tree, path: Path): Place {
  return { scenario, path, schema: schemaAt(scenarioSchema, scenario, path), value: valueAt(scenario, path) };
}

function isGrid(key: string): boolean {
  return key === 'variants' || key === 'sweep';
}

/** Whether the keys of the mapping at this path are dotted paths. */
export function holdsOverrides(path: Path): boolean {
  return (path[0] === 'sweep' && path.length === 1) || (path[0] === 'variants' && path.length === 2);
}

/** Where the mapping at this path is a drift's `set`, `scale` or `shift`: which. */
export function operationAt(path: Path): Operation | undefined {
  return path.length === 3 && path[0] === 'drift' ? OPERATIONS.find((name) => name === path[2]) : undefined;
}

/** The parameter of a simulated source that a knob moves. */
export function placeOfKnob(scenario: Tree, { path }: Knob): Place {
  return placeIn(scenario, [scenario.environment === undefined ? 'stream' : 'environment', ...path]);
}
