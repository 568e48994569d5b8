import { isMap, isPair, isScalar, isSeq, Scalar, visit, type Node, type Pair } from 'yaml';
import { LIMITS } from '../core/limits';
import type { Path } from '../core/problem';
import { ScenarioDocument } from '../scenario/document';
import { isTree, type Tree } from '../scenario/tree';

/** A scalar at its place in the text. */
export interface Word {
  /** It ends with the word itself where that is a key. */
  path: Path;
  isKey: boolean;
  node: Scalar;
  /** The pair or list that holds it. */
  parent: Node | Pair;
  inFlow: boolean;
}

/** As much of a scenario as can be made out while it is being typed, whatever its errors. */
export class Draft {
  readonly document: ScenarioDocument;

  constructor(text: string) {
    this.document = new ScenarioDocument(text);
  }

  get errors(): number {
    return this.document.yaml?.errors.length ?? Infinity;
  }

  /** A fresh copy each time. */
  value(): Tree {
    const yaml = this.document.yaml?.clone();
    if (yaml === undefined) return {};
    if (this.document.value === undefined) {
      visit(yaml, {
        Alias(_, alias, ancestors) {
          const target = alias.resolve(yaml);
          return target === undefined || ancestors.includes(target) ? new Scalar(null) : undefined;
        },
      });
    }
    try {
      const value: unknown = yaml.toJS({ maxAliasCount: LIMITS.aliases });
      return isTree(value) && !Array.isArray(value) ? value : {};
    } catch {
      // Too many aliases, or a bad merge key. The diagnostics say so.
      return {};
    }
  }

  /** The scalars that pass a test, in the order of the text. */
  words(test: (node: Scalar) => boolean): Word[] {
    const words: Word[] = [];
    visit(this.document.yaml ?? null, {
      Scalar(key, node, ancestors) {
        if (!node.range || !test(node)) return;
        const path = ancestors.flatMap<string | number>((ancestor, depth) => {
          if (isSeq(ancestor)) return [ancestor.items.indexOf(ancestors[depth + 1] ?? node)];
          return isPair(ancestor) ? [String(isScalar(ancestor.key) ? ancestor.key.value : '')] : [];
        });
        const inFlow = ancestors.some((ancestor) => (isMap(ancestor) || isSeq(ancestor)) && ancestor.flow);
        words.push({ path, isKey: key === 'key', node, parent: ancestors.at(-1) as Node | Pair, inFlow });
      },
    });
    return words;
  }

  wordAt(offset: number): Word | undefined {
    return this.words(({ range, source }) => source !== '' && range![0] <= offset && offset <= range![1])[0];
  }
}
