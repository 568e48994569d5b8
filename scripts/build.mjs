import { build } from 'esbuild';
import { existsSync } from 'node:fs';

const common = { bundle: true, mainFields: ['module', 'main'], logLevel: 'warning', outdir: 'dist' };
const node = { ...common, platform: 'node', target: 'node20', external: ['vscode', 'bullmq'] };
const present = (entries) => Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file)));

await Promise.all([
  build({ ...node, entryPoints: present({ cli: 'src/cli/main.ts' }), banner: { js: '#!/usr/bin/env node' } }),
  build({
    ...node,
    entryPoints: present({
      worker: 'src/runner/worker.ts',
      queue: 'src/runner/queue/index.ts',
      extension: 'src/extension/main.ts',
      'extension-analysis': 'src/extension/threads/analysis.ts',
      'extension-lab': 'src/extension/threads/lab.ts',
      'extension-watch': 'src/extension/threads/watch.ts',
    }),
  }),
  // A user's zod must be the one that checks their parameters.
  build({ ...node, external: ['zod'], entryPoints: present({ api: 'src/api/index.ts' }) }),
  ...['webview/main.ts', 'webview/main.css'].map((file) =>
    build({ ...common, target: 'es2022', minify: true, entryPoints: present({ webview: file }) }),
  ),
]);
