import * as z from 'zod';
import { componentBehind } from '../core/component';
import { DURATION_PATTERN } from '../core/duration';
import { SOURCE_KEYS } from '../scenario/parse-scenario';
import { scenarioSchema } from '../scenario/schema';
import { exampleOf } from './markdown';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const DURATION = { type: 'string', pattern: DURATION_PATTERN.source } as const;
/** Times are written in too many ways for a pattern, but all hold a digit or start with "now". */
const DURATION_OR_TIME = { type: 'string', pattern: '\\d|^now' } as const;

/** The format as other editors can check it. Names, files and dotted paths are beyond a JSON Schema. */
export function jsonSchema(): JsonSchema {
  const schema = z.toJSONSchema(scenarioSchema, { target: 'draft-7', io: 'input', override: asWritten });
  // An empty section is the same as none.
  const sections = Object.entries(schema.properties as Record<string, JsonSchema>).map(
    ([key, { description, ...section }]) => [key, { description, anyOf: [section, { type: 'null' }] }],
  );
  const has = (...keys: string[]): JsonSchema => ({
    required: keys,
    properties: Object.fromEntries(keys.map((key) => [key, { type: 'object' }])),
  });
  return {
    ...schema,
    title: 'Driftlab scenario',
    properties: Object.fromEntries(sections),
    oneOf: SOURCE_KEYS.map((key) => has(key)),
    if: has('environment'),
    then: has('policy'),
  };
}

function asWritten({ zodSchema, jsonSchema: schema }: { zodSchema: unknown; jsonSchema: JsonSchema }): void {
  const component = componentBehind(zodSchema as z.ZodType);
  if (component) {
    schema.title = component.type;
    schema.examples = [exampleOf(component)];
  }
  const { role, type, minimum, maximum } = schema;
  delete schema.role;
  if (role !== 'steps' && role !== 'span' && role !== 'moment') return;
  for (const key of ['type', 'minimum', 'maximum']) delete schema[key];
  schema.anyOf = [{ type, minimum, maximum }, role === 'moment' ? DURATION_OR_TIME : DURATION];
}
