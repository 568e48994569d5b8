import * as z from 'zod';
import { DURATION_PATTERN } from './duration';
import type { Problem } from './problem';

export type ParamsOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** What every kind of component states about itself. Validation, editor help and the reference derive from it. */
export interface Component<Shape extends z.ZodRawShape = z.ZodRawShape> {
  /** Its name in a scenario's `type` key. */
  type: string;
  /** One sentence for hover and the reference. */
  summary: string;
  /** The paper that it comes from. */
  reference?: string;
  /** Each with `.describe()`, and a default wherever one is sensible. */
  params: Shape;
  /** Parameters that work, for snippets, docs and contract tests. */
  example: Record<string, unknown>;
  /** About how long a policy's step or a detector's observation takes, in units of 50 ns, if well over 1. */
  cost?: number;
  /** It takes keys beyond `params`, which something else checks. */
  open?: boolean;
  /** Mistakes that no single parameter shows. Paths are relative to the component. */
  check?(params: ParamsOf<Shape>): Problem[];
}

/** A component as a scenario chose it: its type and its parsed parameters. */
export interface Spec {
  type: string;
  [param: string]: unknown;
}

/**
 * What a parameter refers to. The scenario layer checks names and converts durations and times to steps by role,
 * so a component only ever sees valid names and numbers of steps. A `span` is a number of steps that need not be whole.
 */
export type Role = 'steps' | 'span' | 'moment' | 'arm' | 'metric' | 'file' | 'column';

/** A number of steps, which a user may write as a duration. */
export function steps(min = 1): z.ZodNumber {
  return z.number().int().min(min).meta({ role: 'steps' });
}

/** A step, which a user may write as a duration from the start or, on real data, as a time. */
export function moment(): z.ZodNumber {
  return z.number().int().min(0).meta({ role: 'moment' });
}

export function armName(): z.ZodString {
  return z.string().meta({ role: 'arm' });
}

export function metricName(): z.ZodString {
  return z.string().meta({ role: 'metric' });
}

/** A path relative to the scenario file. */
export function filePath(): z.ZodString {
  return z.string().min(1).meta({ role: 'file' });
}

/** A column of a data file, numeric or not. Its source checks it; the role serves completion. */
export function columnName(): z.ZodString {
  return z.string().meta({ role: 'column' });
}

/** A span of wall-clock time, kept as text; see `parseDuration`. */
export function duration(): z.ZodString {
  return z.string().regex(DURATION_PATTERN, 'a duration such as 30s, 5m, 3h or 7d');
}

export function probability(): z.ZodNumber {
  return z.number().min(0).max(1);
}

/** The definition that a checked spec names. */
export function definitionOf<Definition extends Component>(definitions: readonly Definition[], spec: Spec): Definition {
  const definition = definitions.find(({ type }) => type === spec.type);
  if (definition === undefined) throw new Error(`No component has the type "${spec.type}".`);
  return definition;
}

const componentOfSchema = new WeakMap<z.ZodType, Component>();

/** The component that an option of a `componentUnion` stands for. */
export function componentBehind(schema: z.ZodType): Component | undefined {
  return componentOfSchema.get(schema);
}

/** `{ type, ...params }` for one component, with the parameters that it shares with its kind. */
export function componentSchema(component: Component, shared: z.ZodRawShape = {}): z.ZodObject {
  const shape = { type: z.literal(component.type).describe(component.summary), ...shared, ...component.params };
  const schema = (component.open ? z.looseObject(shape) : z.strictObject(shape)).describe(component.summary);
  componentOfSchema.set(schema, component);
  return schema;
}

/** A choice among components by `type`. */
export function componentUnion<Definition extends Component>(
  definitions: readonly Definition[],
  shared: (definition: Definition) => z.ZodRawShape = () => ({}),
): z.ZodType<Spec> {
  const options = definitions.map((definition) => componentSchema(definition, shared(definition)));
  return z.discriminatedUnion('type', options as [z.ZodObject]) as unknown as z.ZodType<Spec>;
}
