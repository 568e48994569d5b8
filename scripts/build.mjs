import { build } from 'esbuild';
import { existsSync } from 'node:fs';

const shared = { bundle: true, mainFields: ['module', 'main'], logLevel: 'warning', outdir: 'dist' };
const entries = Object.entries({ cli: 'src/cli/main.ts', worker: 'src/runner/worker.ts' });

await build({
  ...shared,
  platform: 'node',
  target: 'node20',
  external: ['vscode', 'bullmq'],
  entryPoints: Object.fromEntries(entries.filter(([, file]) => existsSync(file))),
});
