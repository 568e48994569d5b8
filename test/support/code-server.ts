import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CODE_SERVER } from './editor-tools';

export interface ServerOptions {
  /** A .vsix to install first. */
  vsix?: string;
  /** User settings, over those that keep the workbench quiet. */
  settings?: Record<string, unknown>;
  /** Open folders in Restricted Mode. */
  untrusted?: boolean;
}

export interface CodeServer {
  /** `127.0.0.1:PORT`. Webviews need a secure context, which the loopback address is. */
  authority: string;
  stop(): Promise<void>;
}

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.editor.useModal': 'off',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'json.schemaDownload.enable': false,
  'extensions.ignoreRecommendations': true,
  'security.workspace.trust.startupPrompt': 'never',
  'files.autoSave': 'off',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'editor.minimap.enabled': false,
};

/** Starts code-server with a profile of its own, which `stop` deletes. */
export async function startCodeServer({ vsix, settings, untrusted }: ServerOptions = {}): Promise<CodeServer> {
  const home = await mkdtemp(join(tmpdir(), 'driftlab-editor-'));
  await mkdir(join(home, 'data/User'), { recursive: true });
  await writeFile(join(home, 'data/User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));

  // Its bin/code-server would take the Node on PATH, which may be too old.
  const node = join(CODE_SERVER, 'bin/node');
  const entry = [
    join(CODE_SERVER, 'share/code-server/out/node/entry.js'),
    `--config=${join(home, 'config.yaml')}`,
    `--user-data-dir=${join(home, 'data')}`,
    `--extensions-dir=${join(home, 'extensions')}`,
  ];
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: home, XDG_CONFIG_HOME: home };
  if (vsix) await promisify(execFile)(node, [...entry, '--install-extension', vsix], { env });

  const disabled = ['telemetry', 'update-check', 'getting-started-override', 'proxy'];
  if (!untrusted) disabled.push('workspace-trust');
  const flags = ['--auth=none', '--bind-addr=127.0.0.1:0', ...disabled.map((feature) => `--disable-${feature}`)];
  const server = spawn(node, [...entry, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(server, 'exit');
  // The whole group, since extension hosts outlive their server.
  const kill = (): void => void (server.exitCode === null && process.kill(-server.pid!, 'SIGKILL'));
  process.once('exit', kill);

  const authority = await new Promise<string>((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer): void => {
      output += chunk;
      const address = /listening on http:\/\/([\d.]+:\d+)/.exec(output);
      if (address) resolve(address[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });

  return {
    authority,
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
