import * as z from 'zod';
import { DURATION_PATTERN } from '../core/duration';
import type { Fix, Path } from '../core/problem';
import { roleOf, typeOfOption, unwrap } from './schema-walk';
import { isTree } from './tree';
import { flowText } from './yaml-text';

const KEYS_SHOWN = 3;
const UNIT_WORDS = /\s*(?:(s)ec(?:ond)?s?|(m)in(?:ute)?s?|(h)(?:ou)?rs?|(d)ays?|(w)eeks?)\b/g;

export function shown(value: unknown): string {
  if (isTree(value)) return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 60)) : String(value);
}

function takesDuration(schema: z.ZodType): boolean {
  return schema instanceof z.ZodString && schema.safeParse('5m').success && !schema.safeParse('5').success;
}

/** What a schema takes, to follow "must be". */
export function expectation(declared: z.ZodType): string {
  const schema = unwrap(declared);
  if (schema instanceof z.ZodDiscriminatedUnion)
    return `a mapping with a type, such as { type: ${typeOfOption(schema.options[0] as z.ZodType)} }`;
  if (schema instanceof z.ZodUnion) return (schema.options as z.ZodType[]).map(expectation).join(', or ');
  if (schema instanceof z.ZodEnum) return `one of ${schema.options.join(', ')}`;
  if (schema instanceof z.ZodLiteral) return String(schema.value);
  if (schema instanceof z.ZodNumber) {
    if (roleOf(schema)) return 'a whole number of steps, or a duration such as 3h';
    return schema.isInt ? 'a whole number' : 'a number';
  }
  if (schema instanceof z.ZodArray)
    return schema.element instanceof z.ZodArray ? 'a matrix' : 'a list, with each item after "- " or within [ ]';
  if (schema instanceof z.ZodBoolean) return 'true or false';
  if (schema instanceof z.ZodString) return takesDuration(schema) ? 'a duration such as 30s, 5m, 3h or 7d' : 'text';
  if (!(schema instanceof z.ZodObject)) return 'a mapping of names to values';
  const keys = Object.keys(schema.shape).slice(0, KEYS_SHOWN);
  return `a mapping such as { ${keys.map((key) => `${key}: …`).join(', ')} }`;
}

/** What the user plainly meant, as a sentence to append and, where it is one value, as a fix. */
export function cureFor(schema: z.ZodType, value: unknown, path: Path): { cure: string; fix?: Fix } {
  if (path[0] === 'drift' && path.length === 4 && isTree(value) && !Array.isArray(value)) {
    const [[key, inner] = ['key', 1]] = Object.entries(value);
    return { cure: ` Join the names with a dot: ${flowText(`${path[3]}.${key}`)}: ${flowText(inner)}.` };
  }
  const text = repaired(schema, value);
  return text === undefined ? { cure: '' } : { cure: ` Write ${text}.`, fix: { kind: 'replace', text } };
}

function repaired(schema: z.ZodType, value: unknown): string | undefined {
  if (schema instanceof z.ZodString && typeof value === 'number')
    return schema.safeParse(String(value)).success ? `"${value}"` : undefined;
  if (schema instanceof z.ZodArray && !isTree(value))
    return schema.safeParse([value]).success ? flowText([value]) : undefined;
  if (typeof value !== 'string') return undefined;
  if (schema instanceof z.ZodDiscriminatedUnion) return /^[\w-]+$/.test(value) ? `{ type: ${value} }` : undefined;
  if (schema instanceof z.ZodUnion)
    return (schema.options as z.ZodType[]).map((option) => repaired(option, value)).find((text) => text);
  if (schema instanceof z.ZodBoolean)
    return /^(yes|on|true)$/i.test(value) ? 'true' : /^(no|off|false)$/i.test(value) ? 'false' : undefined;
  const duration = value.toLowerCase().replace(UNIT_WORDS, '$1$2$3$4$5');
  if (takesDuration(schema) || (schema instanceof z.ZodNumber && roleOf(schema))) {
    // A capital M may mean months or millions.
    if (DURATION_PATTERN.test(duration) && !/M\b/.test(value)) return duration;
  }
  if (!(schema instanceof z.ZodNumber)) return undefined;
  const digits = value
    .trim()
    .replace('−', '-')
    .replace(/(?<=^-?[1-9][\d,_ ]*)[,_ ](?=\d{3}(\D|$))/g, '')
    .replace(',', '.');
  const number = digits.endsWith('%') ? Number(digits.slice(0, -1)) / 100 : Number(digits);
  const fits = digits !== '' && Number.isFinite(number) && (!schema.isInt || Number.isInteger(number));
  return fits ? String(Number(number.toPrecision(15))) : undefined;
}
