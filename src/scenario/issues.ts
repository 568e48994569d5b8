import * as z from 'zod';
import { componentBehind } from '../core/component';
import { LIMITS } from '../core/limits';
import { error, unknownName, type Path, type Problem } from '../core/problem';
import { optionFor, schemaAt, typeOfOption, unwrap } from './schema-walk';
import { childAt, isTree, valueAt } from './tree';
import { cureFor, expectation, shown } from './wrong-type';

export type Parsed<T> = { value: T; problems: [] } | { value?: undefined; problems: Problem[] };

/** Parses `value`, and puts each of zod's issues in the user's terms. */
export function parseWith<T>(schema: z.ZodType<T>, value: unknown, at: Path = []): Parsed<T> {
  const parsed = schema.safeParse(value, { jitless: true });
  if (parsed.success) return { value: parsed.data, problems: [] };
  const problems = parsed.error.issues.slice(0, LIMITS.problems).flatMap((issue) => explain(issue, schema, value, at));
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
    return issue.keys.slice(0, LIMITS.problems).map((key) => unknownKey(key, schema as z.ZodObject, value, path));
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
  if (path.length === 2 && path[1] === 'type' && parent instanceof z.ZodRecord) {
    const message = `Each of the "${path[0]}" needs a name of your choice. Write it as my-name: { type: ${String(value)} }.`;
    return [error('missing-name', path, message, { onKey: true })];
  }
  const wanted = issue.code === 'invalid_format' ? issue.message : expectation(declared);
  const { cure, fix } = cureFor(schema, value, path);
  return [error('wrong-type', path, `${name} must be ${wanted}, not ${shown(value)}.${cure}`, { fix })];
}

function unknownKey(key: string, schema: z.ZodObject, value: unknown, at: Path): Problem {
  const path = [...at, key];
  if (key.includes(':') && Object.hasOwn(schema.shape, key.split(':')[0])) return missingSpace(key, path);
  const free = Object.keys(schema.shape).filter((known) => childAt(value, known) === undefined);
  const problem = unknownName('key', key, free, path, true);
  const type = componentBehind(schema)?.type;
  const message =
    free.length === 0 && type ? `Unknown key "${key}": ${type} takes no other. Remove it.` : problem.message;
  return { ...problem, message, fix: problem.fix ?? { kind: 'remove' } };
}

function missingSpace(key: string, path: Path): Problem {
  const message = `YAML needs a space after a key’s colon. Write ${key.replace(':', ': ')}.`;
  return error('unknown-key', path, message, { onKey: true });
}

function nameOf(path: Path): string {
  const key = path.at(-1);
  if (key === undefined) return 'A scenario';
  return typeof key === 'number' ? `Item ${key + 1} of ${nameOf(path.slice(0, -1))}` : `"${key}"`;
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
  const glued = Object.keys(value as object).find((key) => key.startsWith('type:'));
  if (glued !== undefined) return missingSpace(glued, [...path, glued]);
  const slip = Object.keys(value as object)
    .map((key) => unknownName('key', key, ['type'], [...path, key], true))
    .find(({ fix }) => fix);
  if (slip !== undefined && type === undefined) return slip;
  return error('missing-key', path, `${nameOf(path)} needs a "type". Use one of: ${types.join(', ')}.`, {
    onKey: true,
    fix: type === null ? undefined : { kind: 'add', key: 'type', value: types.includes('auto') ? 'auto' : types[0] },
  });
}
