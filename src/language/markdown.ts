import * as z from 'zod';
import { componentBehind, type Component } from '../core/component';
import { resultInfo } from '../results/paths';
import { flowText } from '../scenario/yaml-text';
import { defaultOf, isRequired, meaningOf, takes } from './facts';

/** A user's name as text: no link, image or emphasis comes of it. */
export function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>&#|~!$(:@]/g, '\\$&').replace(/\s+/g, ' ');
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function exampleOf({ type, example }: Component): Record<string, unknown> {
  return { type, ...example };
}

export function aboutComponent(component: Component): string {
  const { type, summary, reference } = component;
  const example = `\`\`\`yaml\n${flowText(exampleOf(component))}\n\`\`\``;
  return paragraphs(`**${type}**: ${summary}`, reference && `Source: ${reference}`, example);
}

/** `parent` is the mapping that has the key, whose paper is cited where the key is its own. */
export function aboutKey(key: string, schema: z.ZodType, parent?: z.ZodType): string {
  const owner = parent instanceof z.ZodObject ? componentBehind(parent) : undefined;
  const fallback = defaultOf(schema);
  const need = isRequired(schema) ? ' Required.' : fallback === undefined ? '' : ` Default: \`${flowText(fallback)}\`.`;
  return paragraphs(
    `**${escaped(key)}**: ${meaningOf(schema)}`,
    `Takes ${takes(schema)}.${need}`,
    owner?.reference && Object.hasOwn(owner.params, key) && `Source: ${owner.reference}`,
  );
}

const UNITS = {
  number: '',
  count: ', as a count per replicate',
  share: ', as a share from 0 to 1',
  steps: ', in steps',
};

export function aboutResult(path: string): string {
  const { label, unit, better } = resultInfo(path);
  return paragraphs(
    `**${escaped(label)}**${UNITS[unit]}.${better ? ` The ${better}, the better.` : ''}`,
    '`min` and `max` limit its mean over the replicates.',
  );
}
