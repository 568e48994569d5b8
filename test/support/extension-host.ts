import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { basename, join } from 'node:path';
import { launchBrowser } from './browser';
import { startCodeServer } from './code-server';
import { missingTools, PROJECT } from './editor-tools';

/** Runs the `run()` that a TypeScript file exports, in an extension host that has Driftlab loaded and a folder open. */
export type ExtensionHost = (entry: string, folder: string) => Promise<void>;

/**
 * code-server where it is installed or DRIFTLAB_CODE_SERVER is set, with no request made; otherwise a downloaded VS Code.
 * With neither, says why and returns nothing.
 */
export async function findExtensionHost(): Promise<ExtensionHost | undefined> {
  const missing = missingTools();
  if (!missing) return inCodeServer;
  if (!process.env.DRIFTLAB_CODE_SERVER) {
    try {
      if (process.platform === 'linux' && !process.env.DISPLAY) throw new Error('there is no display; try xvfb-run');
      const executable = await downloadAndUnzipVSCode();
      return (entry, folder) => inElectron(executable, entry, folder);
    } catch (error) {
      console.log(`VS Code cannot be downloaded and run here: ${(error as Error).message}`);
    }
  }
  console.log(`No editor to test in.\n${missing}`);
  return undefined;
}

async function inElectron(vscodeExecutablePath: string, entry: string, folder: string): Promise<void> {
  await runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: PROJECT,
    extensionTestsPath: await bundle(entry),
    launchArgs: [folder, '--disable-extensions'],
  });
}

async function inCodeServer(entry: string, folder: string): Promise<void> {
  const file = await bundle(entry);
  const server = await startCodeServer();
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const logged: unknown[] = [];
    await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => logged.push(...args));
    const remote = (path: string): string => `vscode-remote://${server.authority}${path}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(PROJECT)],
      ['extensionTestsPath', remote(file)],
    ]);
    const code = await new Promise<number>((resolve, reject) => {
      page
        .exposeFunction('codeAutomationExit', resolve)
        .then(() => page.goto(`http://${server.authority}/?${new URLSearchParams({ folder, payload })}`))
        .catch(reject);
    });
    if (code !== 0) throw new Error(`The extension host exited with ${code}:\n${logged.join('\n')}`);
  } finally {
    await browser.close();
    await server.stop();
  }
}

/** Inside the project, so that VS Code gives it the same `vscode` as the extension. */
async function bundle(entry: string): Promise<string> {
  const outfile = join(PROJECT, 'out', basename(entry).replace(/\.ts$/, '.js'));
  await build({ entryPoints: [entry], outfile, bundle: true, platform: 'node', external: ['vscode', 'mocha'] });
  return outfile;
}
