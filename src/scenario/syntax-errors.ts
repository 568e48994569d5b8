import { isCollection, isScalar, visit, type Document, type YAMLError } from 'yaml';

export const QUOTE_STAR = 'Quote a key or value that starts with "*".';

export const NO_BREAK_SPACE =
  'This is a no-break space, as text pasted from a web page has. Type a plain space in its place.';

const CURES: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and quote any text that holds ": ".',
  BAD_ALIAS: QUOTE_STAR,
};
const CLOSERS: Record<string, string> = { '[': ']', '{': '}', '"': '"', "'": "'" };

/** The parser's error in the user's terms, at its cause, which may lie well before the place where it gave up. */
export function explainSyntax(
  text: string,
  yaml: Document,
  { code, message, pos }: YAMLError,
): { at: [number, number]; explanation: string } {
  if (code === 'MULTIPLE_DOCS')
    return {
      at: [pos[0], pos[0] + 3],
      explanation: 'A file holds one scenario: remove the "---" and what follows it.',
    };
  const lineStart = text.lastIndexOf('\n', pos[0] - 1) + 1;
  const [line] = text.slice(lineStart).split('\n', 1);
  const space = lineStart + line.indexOf('\u00a0');
  if (space >= lineStart) return { at: [space, space + 1], explanation: NO_BREAK_SPACE };
  if (line.startsWith('```'))
    return { at: [lineStart, lineStart + 3], explanation: 'Remove the Markdown fence above and below the scenario.' };
  let found = {
    at: pos,
    explanation: `${message}. ${CURES[code] ?? 'Check the indentation, brackets and quotes here.'}`,
  };
  // Inner nodes come later, and are nearer to the cause.
  visit(yaml, {
    Node(_, node) {
      const [start, end] = node.range!;
      const opener = text[start];
      const encloses = isCollection(node) ? node.flow : isScalar(node) && node.type?.startsWith('QUOTE');
      if (encloses && end === pos[0] && opener in CLOSERS && /Missing closing|end with a/.test(message))
        found = { at: [start, start + 1], explanation: `This ${opener} is never closed. Add the ${CLOSERS[opener]}.` };
    },
    Alias(_, { range, source }) {
      const [start, end] = range!;
      if (source.endsWith(':') && end <= pos[0] && !text.slice(end, pos[0]).includes('\n'))
        found = { at: [start, end - 1], explanation: QUOTE_STAR };
    },
  });
  return found;
}
