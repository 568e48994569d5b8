// Usage: node scripts/test.mjs [--no-skips] [FOLDER_OR_FILE...]
import Mocha from 'mocha';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { register } from 'tsx/cjs/api';

const { values, positionals } = parseArgs({ options: { 'no-skips': { type: 'boolean' } }, allowPositionals: true });

function testsIn(path) {
  if (statSync(path).isFile()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith('.test.ts'));
  return names.sort().map((name) => join(path, name));
}

// Tests of the CLI and the editor run what is shipped.
execFileSync(process.execPath, ['scripts/package.mjs'], { stdio: ['ignore', 'ignore', 'inherit'] });

register();
const mocha = new Mocha({ timeout: JSON.parse(readFileSync('.mocharc.json', 'utf8')).timeout });
mocha.files = (positionals.length > 0 ? positionals : ['test']).flatMap(testsIn);
const runner = mocha.run(() => {
  const { passes, failures, pending } = runner.stats;
  const skipped = values['no-skips'] ? 0 : pending;
  const failed = failures + pending - skipped;
  if (pending > skipped) console.log('A skipped test counts as a failure here.');
  console.log(`${passes} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
  process.exit(failed > 0 || passes === 0 ? 1 : 0);
});
