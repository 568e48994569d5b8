import * as z from 'zod';
import { isTree } from '../scenario/tree';
import { flowText } from '../scenario/yaml-text';
import { choicesOf, componentsOf, defaultOf, isRequired, shapesOf } from './facts';

/** Text that a snippet shows as it is. */
function literal(text: string): string {
  return text.replace(/[\\$}]/g, '\\$&');
}

export function scalarText(value: unknown): string {
  return literal(flowText(value));
}

/** Writes YAML in the editor's snippet syntax, with a tab stop at each value. `undefined` is a value to fill in. */
export class Snippet {
  private stops = 0;

  constructor(private readonly inFlow: boolean) {}

  stop(text = ''): string {
    return `\${${++this.stops}:${literal(text)}}`;
  }

  /** What follows a key at column `indent`, with its colon. Only what nests takes lines of its own. */
  afterKey(value: unknown, indent: number): string {
    if (this.inFlow || !isTree(value) || !Object.values(value).some(isTree)) return `: ${this.flow(value)}`;
    return `:\n${' '.repeat(indent + 2)}${this.entries(value, indent + 2)}`;
  }

  /** The entries of a mapping or list whose first starts at column `indent`. */
  entries(tree: object, indent: number): string {
    const lines = Object.entries(tree).map(([key, value]) => {
      if (Array.isArray(tree)) return `- ${this.entries(value, indent + 2)}`;
      return key === 'type' ? `type: ${value}` : scalarText(key) + this.afterKey(value, indent);
    });
    return lines.join(this.inFlow ? ', ' : `\n${' '.repeat(indent)}`);
  }

  flow(value: unknown): string {
    if (!isTree(value)) return this.stop(value === undefined ? '' : flowText(value));
    if (Array.isArray(value)) return `[${value.map((item) => this.flow(item)).join(', ')}]`;
    const entries = Object.entries(value).map(([key, item]) =>
      key === 'type' ? `type: ${item}` : `${scalarText(key)}: ${this.flow(item)}`,
    );
    return `{ ${entries.join(', ') || this.stop()} }`;
  }
}

/** The keys that a mapping cannot do without, each to be filled in. */
export function requiredKeys({ shape }: z.ZodObject): Record<string, undefined> {
  const required = Object.keys(shape).filter((key) => isRequired(shape[key] as z.ZodType));
  return Object.fromEntries(required.map((key) => [key, undefined]));
}

/** A key and the start of its value. `opens` says that the cursor lands where there is more to suggest. */
export function keySnippet(
  key: string,
  schema: z.ZodType | undefined,
  { inFlow, indent }: { inFlow: boolean; indent: number },
  usual: unknown = schema && defaultOf(schema),
): { snippet: string; opens: boolean } {
  const written = (rest: string, opens: boolean): { snippet: string; opens: boolean } => ({
    snippet: scalarText(key) + rest,
    opens,
  });
  const [shape] = schema ? shapesOf(schema) : [];
  const below = `:\n${' '.repeat(indent + 2)}`;
  if (shape === undefined || componentsOf(schema!).length > 0 || choicesOf(shape).length > 0)
    return written(': ', true);
  if (shape instanceof z.ZodArray) {
    const ofMappings = shapesOf(shape.element as z.ZodType)[0] instanceof z.ZodObject;
    return written(ofMappings && !inFlow ? `${below}- ` : ': [$1]', true);
  }
  if (shape instanceof z.ZodObject && Object.keys(shape.shape).every((name) => name in requiredKeys(shape))) {
    return written(`: ${new Snippet(true).flow(requiredKeys(shape))}`, false);
  }
  if (shape instanceof z.ZodObject || shape instanceof z.ZodRecord) return written(inFlow ? ': { $1 }' : below, true);
  return usual === undefined
    ? written(': ', !(shape instanceof z.ZodNumber))
    : written(`: ${new Snippet(true).flow(usual)}`, false);
}
