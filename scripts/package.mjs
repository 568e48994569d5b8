import { createVSIX } from '@vscode/vsce';
import { statSync } from 'node:fs';

const VSIX = 'driftlab.vsix';
const LIMIT_BYTES = 2_000_000;

await import('./build.mjs');
await createVSIX({
  packagePath: VSIX,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
  rewriteRelativeLinks: false,
});

const { size } = statSync(VSIX);
if (size > LIMIT_BYTES) {
  console.error(`${VSIX} holds ${size} bytes, over the limit of ${LIMIT_BYTES}. See what .vscodeignore lets in.`);
  process.exit(1);
}
