import {
  CST,
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  visit,
  type Document,
  type Node,
} from 'yaml';
import { LIMITS } from '../core/limits';
import { error, type Path, type Problem } from '../core/problem';
import type { Diagnostic, Position, Range } from './diagnostic';
import { explainSyntax, NO_BREAK_SPACE, QUOTE_STAR } from './syntax-errors';
import { isTree, type Tree } from './tree';

const TOO_MANY_ALIASES = `Aliases may expand ${LIMITS.aliases} times at most. Write the values out.`;

/** A scenario's text as YAML: its value, and the place of each part. */
export class ScenarioDocument {
  /** Absent when there are syntax errors. */
  readonly value?: Tree;
  readonly syntaxErrors: Diagnostic[] = [];
  readonly yaml?: Document.Parsed;
  private readonly lines = new LineCounter();

  constructor(readonly text: string) {
    if (text.length > LIMITS.textLength) {
      this.fail(
        'too-large',
        `A scenario may have ${LIMITS.textLength} characters at most. Is this a data file? Use "scan" for one.`,
        0,
      );
      return;
    }
    if (text.includes('\0')) {
      this.fail('not-text', 'This is not UTF-8 text. Save it as UTF-8.', 0);
      return;
    }
    // YAML takes a carriage return alone for the end of a line, and this parser does not.
    text = text.replace(/\r(?!\n)/g, '\n');
    const deep = tooDeepAt(text);
    if (deep !== undefined) {
      for (const { index } of text.matchAll(/^/gm)) this.lines.addNewLine(index);
      this.fail('too-deep', `Lists and mappings may be nested ${LIMITS.nesting} deep at most. Flatten this one.`, deep);
      return;
    }
    this.yaml = parseDocument(text, {
      lineCounter: this.lines,
      prettyErrors: false,
      uniqueKeys: false,
      merge: true,
      logLevel: 'error',
    });
    // One slip often sets off a train of errors, of which only the first helps.
    for (const fault of this.yaml.errors.slice(0, 1)) {
      const { at, explanation } = explainSyntax(text, this.yaml, fault);
      this.fail('bad-yaml', `Not valid YAML. ${explanation}`, ...at);
    }
    if (this.syntaxErrors.length === 0) this.checkNodes(this.yaml);
    if (this.syntaxErrors.length === 0) this.value = this.readValue(this.yaml);
  }

  /** The value at a path or, with `onKey`, its key. Where the path runs out, the last key that exists. */
  rangeOf(path: Path, onKey = false): Range {
    let node: unknown = this.yaml?.contents;
    let key: Node | undefined;
    for (const step of path) {
      const collection: unknown = isAlias(node) ? node.resolve(this.yaml!) : node;
      const pair = isMap(collection) ? collection.items.find((item) => keyText(item.key) === String(step)) : undefined;
      const item = isSeq(collection) ? collection.items[Number(step)] : undefined;
      if (pair === undefined && item === undefined) return this.rangeOfNode(key ?? (node as Node | undefined));
      [key, node] = [pair?.key as Node | undefined, pair ? pair.value : item];
    }
    const { range } = (node ?? {}) as Node;
    const spansLines = isCollection(node) && !node.flow;
    return this.rangeOfNode(key && (onKey || spansLines || !range || range[0] === range[1]) ? key : (node as Node));
  }

  /** The keys of the mapping at a path, in the order written. */
  keysAt(path: Path): string[] {
    const node = this.yaml?.getIn(path);
    return isMap(node) ? node.items.map(({ key }) => keyText(key)) : [];
  }

  locate(problem: Problem): Diagnostic {
    return { ...problem, range: this.rangeOf(problem.path, problem.onKey) };
  }

  positionAt(offset: number): Position {
    const { line, col } = this.lines.linePos(offset);
    return { line: Math.max(1, line), column: Math.max(1, col), offset };
  }

  /** A block is marked by its first line alone. */
  private rangeOfNode(node: Node | null | undefined): Range {
    const [start, end] = node?.range ?? [0, 0];
    const firstLine = /^[^\r\n]*/.exec(this.text.slice(start, end))![0].trimEnd();
    return {
      start: this.positionAt(start),
      end: this.positionAt(isCollection(node) && !node.flow ? start + firstLine.length : end),
    };
  }

  private fail(code: string, message: string, start: number, end = start + 1): void {
    if (this.syntaxErrors.length >= LIMITS.problems) return;
    const range = { start: this.positionAt(start), end: this.positionAt(Math.min(end, this.text.length)) };
    this.syntaxErrors.push({ ...error(code, [], message), range });
  }

  private checkNodes(yaml: Document.Parsed): void {
    const anchors = new Map<string, Node>();
    let aliases = 0;
    const noteAnchor = (_: unknown, node: Node): void => void (node.anchor && anchors.set(node.anchor, node));
    visit(yaml, {
      Value: noteAnchor,
      Map: (_, map) => {
        noteAnchor(_, map);
        if (map.items.length > LIMITS.keys)
          this.fail('too-many-keys', `A mapping may have ${LIMITS.keys} keys at most. Remove some.`, map.range![0]);
        const seen = new Map<string, number>();
        for (const { key } of map.items) {
          const [name, [start, end]] = [keyText(key), (key as Node | null)?.range ?? map.range!];
          if (isCollection(key) || name === '__proto__')
            this.fail('bad-key', 'This cannot be a key. Use a plain name.', start, end);
          else if (/^\u00a0|:\u00a0/.test(name)) {
            const space = this.text.indexOf('\u00a0', start);
            this.fail('bad-yaml', NO_BREAK_SPACE, space);
          } else if (seen.has(name)) {
            this.fail(
              'duplicate-key',
              `"${name}" is already set on line ${seen.get(name)}. Remove or rename one of them.`,
              start,
              end,
            );
          } else seen.set(name, this.positionAt(start).line);
        }
      },
      Alias: (_, alias, ancestors) => {
        const target = anchors.get(alias.source);
        const [start, end] = alias.range!;
        if (target === undefined)
          this.fail('bad-yaml', `No anchor is called "${alias.source}". ${QUOTE_STAR}`, start, end);
        else if (ancestors.includes(target))
          this.fail('bad-yaml', 'This alias is inside its own anchor. Remove it.', start, end);
        else if (++aliases > LIMITS.aliases) this.fail('too-many-aliases', TOO_MANY_ALIASES, start, end);
        return this.syntaxErrors.length > 0 ? visit.BREAK : undefined;
      },
    });
  }

  private readValue(yaml: Document.Parsed): Tree | undefined {
    let value: unknown;
    try {
      value = yaml.toJS({ maxAliasCount: LIMITS.aliases }) ?? {};
    } catch (thrown) {
      if (thrown instanceof ReferenceError) this.fail('too-many-aliases', TOO_MANY_ALIASES, 0);
      else this.fail('bad-yaml', `Not valid YAML. ${(thrown as Error).message}.`, 0);
      return undefined;
    }
    if (isTree(value) && !Array.isArray(value)) return value;
    this.fail(
      'not-a-scenario',
      'A scenario is a mapping with keys such as "environment", "stream" or "data". Start from an example, or use "scan" on a data file.',
      0,
    );
    return undefined;
  }
}

function keyText(key: unknown): string {
  return isScalar(key) ? String(key.value ?? '') : String(key);
}

/** The parser recurses, so depth is measured on the bare tokens first. Returns the offset at which it is passed. */
function tooDeepAt(text: string): number | undefined {
  let [offset, brackets, inLine] = [0, 0, 0];
  const indents: number[] = [];
  for (const token of new Lexer().lex(text)) {
    const type = CST.tokenType(token);
    if (type === 'flow-seq-start' || type === 'flow-map-start') brackets += 1;
    else if (type === 'flow-seq-end' || type === 'flow-map-end') brackets -= 1;
    else if (type === 'seq-item-ind' || type === 'explicit-key-ind' || (type === 'map-value-ind' && brackets === 0))
      inLine += 1;
    else if (type === 'newline') inLine = 0;
    else if (type === 'space' && text[offset - 1] === '\n') {
      while (indents.length > 0 && indents.at(-1)! >= token.length) indents.pop();
      indents.push(token.length);
    }
    if (brackets + inLine + indents.length > LIMITS.nesting) return offset;
    if (type !== 'scalar' && type !== 'doc-mode' && type !== 'flow-error-end') offset += token.length;
  }
  return undefined;
}
