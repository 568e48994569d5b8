import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import type * as Api from '../../src/api';
import { CLI, driftlab } from './cli';
import { scratchFolder } from './data';

/** The API as it is shipped. */
export const api: typeof Api = createRequire(__filename)('../../dist/api.js');

/** What a command that must succeed prints. */
export function output(cwd: string, ...args: string[]): string {
  const { status, stdout, stderr } = driftlab(cwd, ...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** The built command, left running. `said` grows as it prints. */
export function started(cwd: string, args: string[], { env = {}, cli = CLI } = {}) {
  const child = spawn(process.execPath, [cli, ...args], {
    cwd,
    env: { ...process.env, DRIFTLAB_CACHE: scratchFolder(), ...env },
  });
  const said = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => (said[name] += text));
  const ended = once(child, 'close').then(([status]) => ({ status, ...said }));
  const kill = (): boolean => child.kill('SIGKILL');
  process.once('exit', kill);
  void ended.then(() => process.off('exit', kill));
  return { said, ended, stop: (signal: NodeJS.Signals) => (child.kill(signal), ended) };
}
