import { CST, Lexer } from 'yaml';
import { LIMITS } from '../core/limits';
import type { Path } from '../core/problem';
import { valueAt, type Tree } from '../scenario/tree';
import { Draft } from './draft';

/** Where the next word goes. */
export interface Cursor {
  /** The word being typed, with its quotes. */
  start: number;
  end: number;
  /** Up to the cursor, without its quote. */
  typed: string;
  /** `renaming` is a key that has its colon already. A key where a list's next item is due is an `item`. */
  slot: 'key' | 'renaming' | 'value' | 'item';
  /** Of the value, of the item, or of the mapping that the key goes into. */
  path: Path;
  inFlow: boolean;
  /** The column at which this line's key or item starts. */
  indent: number;
  /** The file without the word. A value being typed is null. */
  written: Tree;
}

const MARK = 'cursor\u{e000}';
const REST_OF_WORD = /^(?:[^\s,[\]{}:#]|:(?![\s,\]}]|$))*/;

/**
 * Half-typed text is seldom valid. So the word is swapped for a mark, the line is finished in each likely way, and the
 * reading with the fewest errors wins. There is no cursor in a comment or in the middle of a text.
 */
export function cursorAt(text: string, offset: number): Cursor | undefined {
  const line = text.length > LIMITS.textLength ? undefined : lineBefore(text, offset);
  if (line === undefined) return undefined;
  const { start, afterColon, open } = line;
  const rest = /^.*/.exec(text.slice(offset))![0];
  const quote = start < offset ? /^["']/.exec(text[start])?.[0] : undefined;
  const inQuotes = quote !== undefined && !text.slice(start + 1, offset).includes(quote) && rest.includes(quote);
  const length = inQuotes ? rest.indexOf(quote) + 1 : REST_OF_WORD.exec(rest)![0].length;
  const renaming = !afterColon && /^\s*:/.test(rest.slice(length));
  const [, code, comment] = /^(.*?)(\s#.*)?$/.exec(rest.slice(length))!;
  const word = afterColon || renaming || open.at(-1) === ']' ? MARK : `${MARK}: `;

  const closings = [...open.keys(), open.length].map((count) => open.toReversed().slice(0, count).join(''));
  const readings = [
    ...closings.slice(0, 4).map((closing) => ({ dash: '', closing })),
    ...(word !== MARK && open.length === 0 ? [{ dash: '- ', closing: '' }] : []),
  ];
  let best: { draft: Draft; dash: string } | undefined;
  for (const { dash, closing } of readings) {
    const finished = `${dash}${word}${code}${closing}${comment ?? ''}`;
    const draft = new Draft(text.slice(0, start) + finished + text.slice(offset + rest.length));
    if (best === undefined || draft.errors < best.draft.errors) best = { draft, dash };
    if (draft.errors === 0) break;
  }
  const [found] = best!.draft.words(({ value }) => value === MARK);
  if (found === undefined || found.path.length === 0 || found.path.includes('__proto__')) return undefined;

  const written = best!.draft.value();
  const holder = valueAt(written, found.path.slice(0, -1)) as Tree | undefined;
  if (holder === undefined) return undefined;
  if (found.isKey) delete holder[MARK];
  else holder[found.path.at(-1)!] = null;
  return {
    start,
    end: offset + length,
    typed: text.slice(quote ? start + 1 : start, offset),
    slot: !found.isKey ? 'value' : best!.dash ? 'item' : renaming ? 'renaming' : 'key',
    path: found.isKey ? found.path.slice(0, -1) : found.path,
    inFlow: found.inFlow,
    indent: /^(?: |- )*/.exec(text.slice(text.slice(0, start).lastIndexOf('\n') + 1, start))![0].length,
    written,
  };
}

interface LineBefore {
  /** Of the word that the offset is in. */
  start: number;
  afterColon: boolean;
  /** What would close each bracket that is open, outermost first. */
  open: string[];
}

function lineBefore(text: string, offset: number): LineBefore | undefined {
  const line: LineBefore = { start: offset, afterColon: false, open: [] };
  let [at, last] = [0, null as string | null];
  for (const token of new Lexer().lex(text.slice(0, offset))) {
    last = last === 'scalar' ? 'word' : CST.tokenType(token);
    if (last === 'scalar' || last === 'doc-mode') continue;
    if (last === 'flow-error-end') {
      line.open = [];
      continue;
    }
    const isWord = last === 'word' || last === 'alias' || last?.endsWith('quoted-scalar');
    // A plain word runs on over lines, and only its last line is being typed.
    const lastLine = /\n\s*(?=.*$)/.exec(token);
    line.start = isWord ? at + (lastLine ? lastLine.index + lastLine[0].length : 0) : offset;
    if (last === 'flow-map-start' || last === 'flow-seq-start') line.open.push(token === '{' ? '}' : ']');
    else if (last === 'flow-map-end' || last === 'flow-seq-end') line.open.pop();
    if (lastLine || (!isWord && last !== 'space' && last !== 'anchor')) line.afterColon = last === 'map-value-ind';
    at += token.length;
  }
  return last === 'comment' || last === 'map-value-ind' || last === 'seq-item-ind' ? undefined : line;
}
