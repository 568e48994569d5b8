import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Estimate, RunResult, VariantResult } from '../src/results/result';

const ROOT = join(__dirname, '..');
export const CHAPTER_PAGE = join(ROOT, 'docs/chapter.md');
export const CHAPTER_EXAMPLES = join(ROOT, 'examples/chapter');

/** A link to an example, or a table cell that ends in `<!-- VARIANT: PATH -->` and holds that result of the last one linked. */
const LINK_OR_FIGURE = /\]\(\.\.\/examples\/chapter\/([^)]+)\)|(?<=\| )[^|\n]*?(<!-- (.+?): (\S+) -->)/g;

/** A mean over fewer replicates, such as the delay of a detector that hardly ever alarms, is not worth printing. */
const FEWEST = 10;

const results = new Map<string, RunResult>();

/** Runs an example through the built CLI, once. Throws if one of its expectations fails. */
export function runExample(file: string): RunResult {
  if (!results.has(file)) {
    const command = [join(ROOT, 'dist/cli.js'), 'run', join(CHAPTER_EXAMPLES, file), '--json'];
    results.set(
      file,
      JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e8 })),
    );
  }
  return results.get(file)!;
}

export function withFigures(page: string): string {
  let file = '';
  return page.replace(LINK_OR_FIGURE, (link, linked?: string, marker?: string, label?: string, path?: string) => {
    if (linked !== undefined) {
      file = linked;
      return link;
    }
    const variant = runExample(file).variants.find((candidate) => candidate.label === label);
    if (variant === undefined) throw new Error(`${file} has no variant "${label}".`);
    return figureOf(variant, path!) + marker;
  });
}

/** `path` is a result path, `bound`, or `Δ` and a result path for its paired difference. */
function figureOf(variant: VariantResult, path: string): string {
  if (path === 'bound') return variant.changes[0].bound!.toFixed(1);
  const estimate = path.startsWith('Δ')
    ? variant.differences?.results[path.slice(1)]
    : (variant.summary[path] ?? path.split('.').reduce<unknown>((part, key) => Object(part)[key], variant));
  if (estimate === undefined) throw new Error(`"${variant.label}" has no result "${path}".`);
  const { mean, low, high, n } = estimate as Estimate;
  if (mean === null || n < FEWEST) return 'too rare';
  if (/Share|missed|active|unrecovered/.test(path)) return `${Number((100 * mean).toFixed(1))}%`;
  const margin = (high! - low!) / 2;
  const digits = margin > 0 ? Math.min(4, Math.max(0, -Math.floor(Math.log10(margin / 2)))) : 0;
  const text = (value: number): string =>
    value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits }).replace('-', '−');
  return margin >= 5e-5 ? `${text(mean)} ± ${text(margin)}` : text(mean);
}
