import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A page's code blocks: those that name their file on the first line, and each line of shell. */
export function samplesOf(page: string): { files: Record<string, string>; commands: string[][] } {
  const text = readFileSync(join(__dirname, '../../docs', page), 'utf8');
  const blocks = [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, code]) => ({ language, code }));
  const named = blocks.filter(({ language }) => language !== 'sh');
  const lines = blocks.filter(({ language }) => language === 'sh').flatMap(({ code }) => code.trim().split('\n'));
  return {
    files: Object.fromEntries(named.map(({ code }) => [/^(?:#|\/\/) (\S+)\n/.exec(code)![1], code])),
    commands: lines.map((line) => line.split(' ').slice(1)),
  };
}
