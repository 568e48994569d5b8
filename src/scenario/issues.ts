import * as z from 'zod';
import { componentBehind } from '../core/component';
import { error, unknownName, type Path, type Problem } from '../core/problem';
import { optionFor, roleOf, schemaAt, typeOfOption, unwrap } from './schema-walk';
import { childAt, isTree, valueAt } from './tree';

export type Parsed<T> = { value: T; problems: [] } | { value?: undefined; problems: Problem[] };

/** Parses `value`, and puts each of zod's issues in the user's terms. */
export function parseWith<T>(schema: z.ZodType<T>, value: unknown, at: Path = []): Parsed<T> {
  const parsed = schema.safeParse(value, { jitless: true });
  if (parsed.success) return { value: parsed.data, problems: [] };
  const problems = parsed.error.issues.flatMap((issue) => explain(issue, schema, value, at));
  // A key that is only misspelt is not missing too.
  const meant = problems.flatMap(({ code, path, fix }) =>
    code === 'unknown-key' && fix?.kind === 'replace' ? [[...path.slice(0, -1), fix.text].join()] : [],
  );
  return {
    problems: problems.filter(({ path, fix }) => fix?.kind !== 'add' || !meant.includes([...path, fix.key].join())),
  };
}

function explain(issue: z.core.$ZodIssue, root: z.ZodType, rootValue: unknown, at: Path): Problem[] {
  const local = issue.path as Path;
  const path = [...at, ...local];
  const value = valueAt(rootValue, local);
  const parentValue = valueAt(rootValue, local.slice(0, -1));
  const parent = optionFor(schemaAt(root, rootValue, local.slice(0, -1)) ?? root, parentValue);
  if (local.length > 0 && parent instanceof z.ZodDiscriminatedUnion)
    return [badType(parent, parentValue, path.slice(0, -1))];

  const declared = schemaAt(root, rootValue, local) ?? z.unknown();
  const schema = optionFor(declared, value);
  const name = nameOf(path);
  if (issue.code === 'unrecognized_keys') {
    const free = Object.keys((schema as z.ZodObject).shape).filter((key) => childAt(value, key) === undefined);
    return issue.keys.map((key) => {
      const problem = unknownName('key', key, free, [...path, key], true);
      return { ...problem, fix: problem.fix ?? { kind: 'remove' } };
    });
  }
  if (value === undefined) return [missingKey(declared, parent, path)];
  if (issue.code === 'invalid_union' && schema !== unwrap(declared)) return parseWith(schema, value, path).problems;
  if (issue.code === 'custom')
    return [error('invalid-value', path, `${name}: ${issue.message}`, { onKey: isTree(value) })];
  if ((issue.code === 'too_small' || issue.code === 'too_big') && schema.type !== 'string')
    return [outOfRange(issue, value, path)];
  if (issue.code === 'invalid_value' && path.join() === 'version') {
    return [
      error(
        'unknown-version',
        path,
        `This Driftlab reads version ${String(issue.values[0])} of the format, not ${shown(value)}. Update Driftlab, or correct "version".`,
      ),
    ];
  }
  if (issue.code === 'invalid_value' && typeof value === 'string') {
    return [unknownName(String(path.at(-1)), value, issue.values.map(String), path)];
  }
  if (value === null)
    return [
      error('no-value', path, `${name} has no value. Give it ${expectation(declared)}, or remove it.`, { onKey: true }),
    ];
  const text = repaired(schema, value);
  const cure = text === undefined ? '' : ` Write ${text}.`;
  const fix = text === undefined ? undefined : { kind: 'replace' as const, text };
  const wanted = issue.code === 'invalid_format' ? issue.message : expectation(declared);
  return [error('wrong-type', path, `${name} must be ${wanted}, not ${shown(value)}.${cure}`, { fix })];
}

function nameOf(path: Path): string {
  const key = path.at(-1);
  if (key === undefined) return 'A scenario';
  return typeof key === 'number' ? `Item ${key + 1} of ${nameOf(path.slice(0, -1))}` : `"${key}"`;
}

function shown(value: unknown): string {
  if (isTree(value)) return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 60)) : String(value);
}

function expectation(declared: z.ZodType): string {
  const schema = unwrap(declared);
  if (schema instanceof z.ZodDiscriminatedUnion)
    return `a mapping with a type, such as { type: ${typeOfOption(schema.options[0] as z.ZodType)} }`;
  if (schema instanceof z.ZodUnion) return (schema.options as z.ZodType[]).map(expectation).join(' or ');
  if (schema instanceof z.ZodEnum) return `one of ${schema.options.join(', ')}`;
  if (schema instanceof z.ZodLiteral) return String(schema.value);
  if (schema instanceof z.ZodNumber) {
    return roleOf(schema)
      ? 'a whole number of steps, or a duration such as 3h'
      : schema.isInt
        ? 'a whole number'
        : 'a number';
  }
  if (schema instanceof z.ZodArray) return 'a list, with each item after "- " or within [ ]';
  if (schema instanceof z.ZodBoolean) return 'true or false';
  return schema instanceof z.ZodString ? 'text' : 'a mapping of keys to values';
}

/** What the user plainly meant, written as YAML takes it. */
function repaired(schema: z.ZodType, value: unknown): string | undefined {
  if (schema instanceof z.ZodString) return typeof value === 'number' ? `"${value}"` : undefined;
  if (typeof value !== 'string') return undefined;
  if (schema instanceof z.ZodDiscriminatedUnion) return /^[\w-]+$/.test(value) ? `{ type: ${value} }` : undefined;
  if (schema instanceof z.ZodBoolean)
    return /^(yes|on|true)$/i.test(value) ? 'true' : /^(no|off|false)$/i.test(value) ? 'false' : undefined;
  if (!(schema instanceof z.ZodNumber)) return undefined;
  const digits = value
    .trim()
    .replace('−', '-')
    .replace(/(?<=^-?[1-9][\d,_ ]*)[,_ ](?=\d{3}(\D|$))/g, '')
    .replace(',', '.');
  const number = digits.endsWith('%') ? Number(digits.slice(0, -1)) / 100 : Number(digits);
  return digits === '' || !Number.isFinite(number) ? undefined : String(Number(number.toPrecision(15)));
}

function outOfRange(issue: z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig, value: unknown, path: Path): Problem {
  const small = issue.code === 'too_small';
  const limit = Number(small ? issue.minimum : issue.maximum);
  if (Array.isArray(value)) {
    const cure = small
      ? `needs at least ${limit} item${limit === 1 ? '' : 's'}. Add some`
      : `may have ${limit} items at most. Remove some`;
    return error('out-of-range', path, `${nameOf(path)} ${cure}.`);
  }
  const bound = issue.inclusive ? (small ? 'at least' : 'at most') : small ? 'above' : 'below';
  const percent =
    !small && limit === 1 && Number(value) > 1 && Number(value) <= 100
      ? ` For ${shown(value)}%, write ${Number(value) / 100}.`
      : '';
  return error(
    'out-of-range',
    path,
    `${nameOf(path)} must be ${bound} ${limit}, but is ${shown(value)}.${percent || (small ? ' Raise it.' : ' Lower it.')}`,
  );
}

function missingKey(declared: z.ZodType, parent: z.ZodType, path: Path): Problem {
  const key = String(path.at(-1));
  const meaning = declared.description === undefined ? '' : ` ${declared.description}`;
  const value = componentBehind(parent)?.example[key] ?? null;
  return error('missing-key', path.slice(0, -1), `${nameOf(path.slice(0, -1))} needs "${key}". Add it.${meaning}`, {
    onKey: true,
    fix: { kind: 'add', key, value },
  });
}

function badType(choice: z.ZodDiscriminatedUnion, value: unknown, path: Path): Problem {
  const types = (choice.options as z.ZodType[]).map(typeOfOption);
  const type = childAt(value, 'type');
  if (type !== undefined && type !== null) return unknownName('type', String(type), types, [...path, 'type']);
  const slip = Object.keys(value as object)
    .map((key) => unknownName('key', key, ['type'], [...path, key], true))
    .find(({ fix }) => fix);
  if (slip !== undefined && type === undefined) return slip;
  return error('missing-key', path, `${nameOf(path)} needs a "type". Use one of: ${types.join(', ')}.`, {
    onKey: true,
    fix: type === null ? undefined : { kind: 'add', key: 'type', value: types.includes('auto') ? 'auto' : types[0] },
  });
}
