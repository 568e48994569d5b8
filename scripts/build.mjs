import { build } from 'esbuild';
import { require } from 'tsx/cjs/api';
import { writeDeclarations } from './declarations.mjs';

const common = { bundle: true, mainFields: ['module', 'main'], logLevel: 'warning', outdir: 'dist' };
// Less text starts sooner. Names stay, so that stack traces can be read.
const terse = { minifyWhitespace: true, lineLimit: 200 };
const node = { ...common, ...terse, platform: 'node', target: 'node20', external: ['vscode', 'bullmq'] };

await Promise.all([
  build({ ...node, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({
    ...node,
    entryPoints: {
      worker: 'src/runner/worker.ts',
      queue: 'src/runner/queue/index.ts',
      extension: 'src/extension/main.ts',
      'extension-analysis': 'src/extension/threads/analysis.ts',
      'extension-lab': 'src/extension/threads/lab.ts',
      'extension-watch': 'src/extension/threads/watch.ts',
    },
  }),
  // A user's zod must be the one that checks their parameters.
  build({ ...node, external: ['zod'], entryPoints: { api: 'src/api/index.ts' } }),
  ...['webview/main.ts', 'webview/main.css'].map((file) =>
    build({ ...common, target: 'es2022', minify: true, entryPoints: { webview: file } }),
  ),
]);
require('./schema.ts', import.meta.url);
await writeDeclarations('src/api/index.ts', 'dist/types');
