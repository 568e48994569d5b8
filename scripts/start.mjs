// `npm install` has just built dist/, through the `prepare` script.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

const EXAMPLE = 'examples/preference-drift.drift.yaml';
const EDITORS = ['code', 'code-insiders', 'codium'];

function node(args, stdout) {
  const { status } = spawnSync(process.execPath, args, { stdio: ['inherit', stdout, 'inherit'] });
  if (status !== 0) process.exit(status ?? 1);
}

function opens(editor) {
  const args = [`--extensionDevelopmentPath=${resolve('.')}`, resolve('examples'), resolve(EXAMPLE)];
  // On Windows an editor's command is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  return spawnSync(editor, shell ? args.map((arg) => `"${arg}"`) : args, { shell, stdio: 'ignore' }).status === 0;
}

console.log(`\n$ driftlab run ${EXAMPLE}\n`);
node(['dist/cli.js', 'run', EXAMPLE], 'inherit');
node(['scripts/package.mjs'], 'ignore');

console.log('\nWrote driftlab.vsix. To install it: code --install-extension driftlab.vsix');
console.log(
  EDITORS.some(opens)
    ? 'The examples are open in VS Code with Driftlab loaded. Press F1 and choose "Driftlab: Run Scenario".'
    : 'No VS Code could be started from PATH. In VS Code, press F1 and choose "Extensions: Install from VSIX...".',
);
