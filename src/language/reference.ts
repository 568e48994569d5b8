import * as z from 'zod';
import { componentBehind } from '../core/component';
import { scenarioSchema } from '../scenario/schema';
import { flowText } from '../scenario/yaml-text';
import { defaultOf, isRequired, meaningOf, shapesOf, takes } from './facts';
import { exampleOf } from './markdown';

type Key = [name: string, schema: z.ZodType];

const INTRODUCTION = `# Reference

Every key and component of a scenario. [Scenarios](scenarios.md) explains how they fit together.
\`npm run docs\` writes this page from the components' definitions.

\`NAME\` is a name of your choice, and \`[]\` an item of a list. A duration is written as \`30s\`, \`5m\`, \`3h\` or \`7d\`.`;

/** docs/reference.md */
export function reference(): string {
  const choices: Key[] = [];
  const top = table(keysOf(scenarioSchema).flatMap((key) => withInnerKeys(key, choices)));
  const described = new Map<string, string>();
  const sections: string[] = [];
  // Describing a choice can turn up others within it.
  for (const [name, schema] of choices) sections.push(choice(name, schema, choices, described));
  const contents = choices.map(([name]) => `[\`${name}\`](#${anchorOf(name)})`).join(' · ');
  return [INTRODUCTION, `Components: ${contents}`, '## Scenario', top, ...sections].join('\n\n') + '\n';
}

function anchorOf(heading: string): string {
  return heading.toLowerCase().replace(/[^\w-]/g, '');
}

function keysOf({ shape }: z.ZodObject): Key[] {
  return (Object.entries(shape) as Key[]).filter(([name]) => name !== 'type');
}

/** A key, then those nested in it. Each choice of components that is met on the way joins `choices`. */
function withInnerKeys([name, schema]: Key, choices: Key[]): Key[] {
  const inner = (path: string, part: z.ZodType): Key[] => {
    const shapes = shapesOf(part);
    if (shapes.some(componentBehind)) {
      if (!choices.some(([, known]) => known === part)) choices.push([path, part]);
      return [];
    }
    const mapping = shapes.find((shape) => shape instanceof z.ZodObject);
    if (mapping) return keysOf(mapping).flatMap(([key, child]) => withInnerKeys([`${path}.${key}`, child], choices));
    return shapes.flatMap((shape) => {
      if (shape instanceof z.ZodRecord) return inner(`${path}.NAME`, shape.valueType as z.ZodType);
      return shape instanceof z.ZodArray ? inner(`${path}[]`, shape.element as z.ZodType) : [];
    });
  };
  return [[name, schema], ...inner(name, schema)];
}

/** `described` holds, by summary, the section in which each component has had its turn. */
function choice(name: string, schema: z.ZodType, choices: Key[], described: Map<string, string>): string {
  const options = shapesOf(schema).filter(componentBehind) as z.ZodObject[];
  const ownParams = options.filter((option) => !componentBehind(option)!.open);
  const isShared = ([key, child]: Key): boolean =>
    ownParams.length > 1 && ownParams.every(({ shape }) => shape[key] === child);
  const keyTable = (keys: Key[]): string[] =>
    keys.length > 0 ? [table(keys.flatMap((key) => withInnerKeys(key, choices)))] : [];
  const shared = keyTable(keysOf(options[0]).filter(isShared));
  const elsewhere: string[] = [];
  const tables = new Map<string, string>();
  const parts = options.flatMap((option) => {
    const component = componentBehind(option)!;
    const { type, summary, reference: paper } = component;
    const home = described.get(summary);
    if (home !== undefined) {
      elsewhere.push(`[\`${type}\`](#${anchorOf(home)})`);
      return [];
    }
    described.set(summary, name);
    const [keys] = keyTable(keysOf(option).filter((key) => !isShared(key)));
    const twin = tables.get(keys);
    if (keys !== undefined && twin === undefined) tables.set(keys, type);
    return [
      `### \`${type}\``,
      summary + (paper ? ` Source: ${paper}.` : ''),
      `\`\`\`yaml\n${flowText(exampleOf(component))}\n\`\`\``,
      ...(keys === undefined ? [] : [twin ? `It takes the same keys as \`${twin}\`.` : keys]),
    ];
  });
  return [
    `## \`${name}\``,
    ...(shared.length > 0 ? ['Every type takes these keys.', ...shared] : []),
    ...(elsewhere.length > 0 ? [`Also ${elsewhere.join(', ')}, as above.`] : []),
    ...parts,
  ].join('\n\n');
}

function table(keys: Key[]): string {
  const rows = keys.map(([name, schema]) => {
    const fallback = defaultOf(schema);
    const usual = isRequired(schema) ? 'required' : fallback === undefined ? '' : `\`${flowText(fallback)}\``;
    return [`\`${name}\``, takes(schema), usual, meaningOf(schema)].map((cell) => cell.replaceAll('|', '\\|'));
  });
  return [['Key', 'Takes', 'Default', 'Meaning'], Array(4).fill('---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
