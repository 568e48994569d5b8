import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

export const PROJECT = resolve(__dirname, '../..');

/** A conda prefix that holds code-server: VS Code's own workbench and extension host, served to a browser. */
export const CODE_SERVER = process.env.DRIFTLAB_CODE_SERVER ?? join(homedir(), '.cache/driftlab/code-server');

export const CHROMIUM =
  process.env.DRIFTLAB_CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find((file) => existsSync(file));

/** What must be installed before a browser can drive the editor, or undefined when all is there. */
export function missingTools(): string | undefined {
  const missing = [];
  if (!existsSync(join(CODE_SERVER, 'share/code-server'))) {
    missing.push(`Install code-server: micromamba create -y -p ${CODE_SERVER} -c conda-forge code-server=4.114.0`);
  }
  if (!CHROMIUM) missing.push('Install Chromium (apt-get install chromium), or set DRIFTLAB_CHROMIUM to its path.');
  return missing.length > 0 ? missing.join('\n') : undefined;
}
