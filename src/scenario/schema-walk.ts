import * as z from 'zod';
import type { Role } from '../core/component';
import type { Path } from '../core/problem';
import { childAt, isTree, keysOf } from './tree';

/** Without its optional and default wrappers. */
export function unwrap(schema: z.ZodType): z.ZodType {
  const wrapped = schema.type === 'optional' || schema.type === 'default' || schema.type === 'prefault';
  return wrapped ? unwrap((schema as z.ZodOptional).unwrap() as z.ZodType) : schema;
}

export function roleOf(schema: z.ZodType): Role | undefined {
  return unwrap(schema).meta()?.role as Role | undefined;
}

/** The `type` that picks an option of a choice of components. */
export function typeOfOption(option: z.ZodType): string {
  return ((option as z.ZodObject).shape.type as z.ZodLiteral<string>).value;
}

/** The part of a schema that is meant for `value`. A union stays one when no option is. */
export function optionFor(schema: z.ZodType, value: unknown): z.ZodType {
  const plain = unwrap(schema);
  if (plain.type !== 'union') return plain;
  const options = (plain as z.ZodUnion).options as z.ZodType[];
  if (plain instanceof z.ZodDiscriminatedUnion) {
    return options.find((option) => typeOfOption(option) === childAt(value, 'type')) ?? plain;
  }
  const option = options.find((candidate) => takesKindOf(unwrap(candidate), value));
  return option === undefined ? plain : optionFor(option, value);
}

function takesKindOf(schema: z.ZodType, value: unknown): boolean {
  if (Array.isArray(value)) return schema instanceof z.ZodArray;
  if (isTree(value)) return [z.ZodObject, z.ZodRecord, z.ZodDiscriminatedUnion].some((kind) => schema instanceof kind);
  if (typeof value === 'string' && (schema instanceof z.ZodEnum || roleOf(schema) !== undefined)) return true;
  return schema.type === typeof value;
}

/** The schema of one key or item, wrappers and all. `schema` comes from `optionFor`. */
export function childSchema(schema: z.ZodType, key: string | number): z.ZodType | undefined {
  if (schema instanceof z.ZodObject) return childAt(schema.shape, key) as z.ZodType | undefined;
  if (schema instanceof z.ZodRecord) return schema.valueType as z.ZodType;
  return schema instanceof z.ZodArray ? (schema.element as z.ZodType) : undefined;
}

/** The schema at a path, wrappers and all, choosing among options by what `value` holds on the way. */
export function schemaAt(root: z.ZodType, value: unknown, path: Path): z.ZodType | undefined {
  if (path.length === 0) return root;
  const child = childSchema(optionFor(root, value), path[0]);
  return child && schemaAt(child, childAt(value, path[0]), path.slice(1));
}

/** Visits every part of `value` that the schema knows, parents first. What `visit` returns replaces that part. */
export function walk(
  schema: z.ZodType,
  value: unknown,
  visit: (schema: z.ZodType, value: unknown, path: Path) => unknown,
  path: Path = [],
): void {
  if (!isTree(value)) return;
  const parent = optionFor(schema, value);
  for (const key of keysOf(value)) {
    const child = childSchema(parent, key);
    if (child === undefined) continue;
    const option = optionFor(child, value[key]);
    const replacement = visit(option, value[key], [...path, key]);
    if (replacement === undefined) walk(option, value[key], visit, [...path, key]);
    else value[key] = replacement;
  }
}
