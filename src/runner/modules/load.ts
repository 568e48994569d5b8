import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { transform } from 'sucrase';
import * as authoring from '../../core/authoring';

/** So a module needs no installed package, and shares our copy of zod. */
const PROVIDED = new Map<string, unknown>([
  ['driftlab', authoring],
  ['zod', authoring.z],
]);
const SCRIPT = /\.[cm]?[jt]s$/;

/** A user's module with the scripts that it imports, read afresh from disk. */
export class UserCode {
  private readonly scripts = new Map<string, { exports: unknown }>();
  private readonly hash = createHash('sha1');

  /** Of all that has been read. */
  get digest(): string {
    return this.hash.copy().digest('hex');
  }

  load(file: string): unknown {
    const known = this.scripts.get(file);
    if (known) return known.exports;
    const script = { exports: {} };
    this.scripts.set(file, script);
    const text = new TextDecoder().decode(readFileSync(file));
    this.hash.update(text);
    if (file.endsWith('.json')) return (script.exports = JSON.parse(text) as object);
    // Sucrase keeps every statement on its line, so stack traces need no source map.
    const { code } = transform(text, {
      transforms: ['typescript', 'imports'],
      disableESTransforms: true,
      filePath: file,
    });
    const body = compileFunction(code, ['module', 'exports', 'require', '__filename', '__dirname'], { filename: file });
    body(script, script.exports, (name: string) => this.require(name, file), file, dirname(file));
    return script.exports;
  }

  /** The innermost place in the user's scripts that an exception passed through. */
  originOf(thrown: unknown): { file: string; line: number; column: number } | undefined {
    const { stack = '', loc } = (thrown ?? {}) as { stack?: string; loc?: { line: number; column: number } };
    const files = [...this.scripts.keys()];
    if (loc !== undefined) return { file: files.at(-1)!, line: loc.line, column: loc.column };
    for (const frame of stack.split('\n')) {
      const file = files.find((candidate) => frame.includes(`${candidate}:`));
      const place = file && /:(\d+)(?::(\d+))?\)?$/.exec(frame);
      if (place) return { file, line: Number(place[1]), column: Number(place[2] ?? 1) };
    }
    return undefined;
  }

  private require(name: string, from: string): unknown {
    if (PROVIDED.has(name)) return PROVIDED.get(name);
    const base = resolve(dirname(from), name);
    // TypeScript imports name a script without its ending, or by the ending that it would have once compiled.
    const spellings = [
      base,
      base.replace(/js$/, 'ts'),
      `${base}.ts`,
      `${base}.js`,
      `${base}/index.ts`,
      `${base}/index.js`,
    ];
    const isOwn = (file: string): boolean =>
      (SCRIPT.test(file) || file.endsWith('.json')) && statSync(file, { throwIfNoEntry: false })?.isFile() === true;
    const own = name.startsWith('.') ? spellings.find(isOwn) : undefined;
    return own === undefined ? createRequire(from)(name) : this.load(own);
  }
}
