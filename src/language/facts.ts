import * as z from 'zod';
import { componentBehind, type Component } from '../core/component';
import { DURATION_PATTERN } from '../core/duration';
import { roleOf, unwrap } from '../scenario/schema-walk';
import { flowText } from '../scenario/yaml-text';

/** Every shape that a schema allows, with unions opened. */
export function shapesOf(schema: z.ZodType): z.ZodType[] {
  const plain = unwrap(schema);
  return plain instanceof z.ZodUnion ? (plain.options as z.ZodType[]).flatMap(shapesOf) : [plain];
}

export function componentsOf(schema: z.ZodType): Component[] {
  return shapesOf(schema).flatMap((shape) => componentBehind(shape) ?? []);
}

export function meaningOf(schema: z.ZodType): string {
  return schema.description ?? unwrap(schema).description ?? '';
}

export function isRequired(schema: z.ZodType): boolean {
  return unwrap(schema) === schema;
}

/** Undefined where there is none, or it is only an empty list or mapping. */
export function defaultOf(schema: z.ZodType): unknown {
  const value: unknown =
    schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault ? schema.def.defaultValue : undefined;
  return typeof value === 'object' && Object.keys(value ?? {}).length === 0 ? undefined : value;
}

/** The few values that a shape allows, if it is of that kind. */
export function choicesOf(shape: z.ZodType): unknown[] {
  if (shape instanceof z.ZodEnum) return shape.options;
  if (shape instanceof z.ZodLiteral) return [...shape.values];
  return shape instanceof z.ZodBoolean ? [true, false] : [];
}

const BY_ROLE = {
  steps: 'steps or a duration',
  span: 'steps or a duration',
  moment: 'a step, a duration or a time',
  arm: 'an arm',
  metric: 'a metric',
  file: 'a file',
  column: 'a column',
};

/** What may be written, with its units and range, as Markdown: "steps or a duration, at least 10". */
export function takes(schema: z.ZodType): string {
  const phrases = shapesOf(schema).flatMap((shape) => {
    const choices = choicesOf(shape);
    return choices.length > 0 ? choices.map((choice) => `\`${flowText(choice)}\``) : [kindOf(shape)];
  });
  const distinct = [...new Set(phrases)];
  if (distinct.length === 1) return distinct[0];
  const comma = distinct.some((phrase) => /, | or /.test(phrase)) ? ';' : '';
  return `${distinct.slice(0, -1).join(comma ? '; ' : ', ')}${comma} or ${distinct.at(-1)}`;
}

function kindOf(shape: z.ZodType): string {
  const role = roleOf(shape);
  if (shape instanceof z.ZodNumber)
    return (role ? BY_ROLE[role] : shape.isInt ? 'a whole number' : 'a number') + rangeOf(shape);
  if (role) return BY_ROLE[role];
  if (shape instanceof z.ZodString)
    return checksOf(shape).some(({ pattern }) => pattern === DURATION_PATTERN) ? 'a duration' : 'text';
  if (shape instanceof z.ZodArray)
    return unwrap(shape.element as z.ZodType) instanceof z.ZodArray ? 'a matrix' : 'a list';
  if (componentBehind(shape)) return '`{ type, … }`';
  return shape instanceof z.ZodObject ? `\`{ ${Object.keys(shape.shape).join(', ')} }\`` : 'a mapping';
}

function checksOf(shape: z.ZodType): { check: string; value?: number; inclusive?: boolean; pattern?: RegExp }[] {
  return (shape.def.checks ?? []).map(({ _zod }) => _zod.def);
}

function rangeOf(shape: z.ZodNumber): string {
  const [low, high] = ['greater_than', 'less_than'].map((kind) =>
    checksOf(shape).findLast(({ check }) => check === kind),
  );
  const [from, to] = [low, high].map((bound) => bound?.value?.toLocaleString('en-US', { maximumFractionDigits: 20 }));
  if (low?.inclusive && high?.inclusive) return `, from ${from} to ${to}`;
  const bounds = [
    low && `${low.inclusive ? 'at least' : 'above'} ${from}`,
    high && `${high.inclusive ? 'at most' : 'below'} ${to}`,
  ].filter(Boolean);
  return bounds.length > 0 ? `, ${bounds.join(' and ')}` : '';
}
