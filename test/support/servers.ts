import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, until } from './data';
import { standIn } from './stand-ins';

/** Skips the suite if a program is missing, except in CI. */
export function need(context: Mocha.Context, program: string, debianPackage: string): void {
  if (!spawnSync(program, ['-h']).error) return;
  const advice = `${program} is not installed: apt-get install ${debianPackage}`;
  if (process.env.CI) throw new Error(advice);
  console.log(`    Skipped. ${advice}`);
  context.skip();
}

async function freeAddress(): Promise<string> {
  const probe = await standIn(() => undefined);
  probe.close();
  return new URL(probe.url).host;
}

/** A real server on a loopback port, which can be stopped and started again on the same data. */
export class Server {
  private process?: ChildProcess;

  constructor(
    readonly url: string,
    private readonly command: string[],
    private readonly isReady: () => Promise<boolean>,
  ) {}

  async start(): Promise<this> {
    this.process = spawn(this.command[0], this.command.slice(1), { stdio: 'ignore' });
    await until(() => this.isReady().catch(() => false));
    return this;
  }

  async stop(): Promise<void> {
    if (this.process?.kill('SIGKILL')) await once(this.process, 'exit');
  }
}

export const PROMETHEUS_USER = { user: 'reader', password: 'prometheus-test-password' };

/** @param samples Lines of OpenMetrics, each series in time order. */
export async function startPrometheus(samples: string[]): Promise<Server> {
  const folder = scratchFolder();
  const file = (name: string, text: string): string => (writeFileSync(join(folder, name), text), join(folder, name));
  const data = join(folder, 'data');
  const history = file('history', `${samples.join('\n')}\n# EOF\n`);
  execFileSync('promtool', ['tsdb', 'create-blocks-from', 'openmetrics', '--max-block-duration=2000h', history, data]);
  const address = await freeAddress();
  const command = [
    'prometheus',
    `--config.file=${file('config.yml', 'global: {}')}`,
    // The bcrypt hash of the password above.
    `--web.config.file=${file('web.yml', 'basic_auth_users: { reader: "$2b$04$abcdefghijklmnopqrstuueNNI94OsylIB9WnEGhbYUW.Lpe0EUSK" }')}`,
    `--web.listen-address=${address}`,
    `--storage.tsdb.path=${data}`,
    '--storage.tsdb.retention.time=100y',
  ];
  const headers = { authorization: `Basic ${btoa(`${PROMETHEUS_USER.user}:${PROMETHEUS_USER.password}`)}` };
  return new Server(
    `http://${address}`,
    command,
    async () => (await fetch(`http://${address}/-/ready`, { headers })).ok,
  ).start();
}

export const REDIS_PASSWORD = 'redis-test-password';

/** It keeps nothing over a restart. Its `url` lacks the password. */
export async function startRedis(): Promise<Server> {
  const address = await freeAddress();
  const [host, port] = address.split(':');
  const settings = { bind: host, port, requirepass: REDIS_PASSWORD, save: '', dir: scratchFolder() };
  const command = ['redis-server', ...Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value])];
  return new Server(
    `redis://${address}`,
    command,
    async () => askRedis(`redis://${address}`, 'ping')[0] === 'PONG',
  ).start();
}

/** The lines of the reply. */
export function askRedis(url: string, ...command: string[]): string[] {
  const env = { ...process.env, REDISCLI_AUTH: REDIS_PASSWORD };
  return spawnSync('redis-cli', ['-u', url, ...command], { env, encoding: 'utf8' })
    .stdout.split('\n')
    .filter(Boolean);
}

export const INFLUX_USER = { user: 'admin', password: 'influx-test-password' };
export const INFLUX_JWT_SECRET = 'influx-test-secret';

export interface Influx extends Server {
  /** Lines of its line protocol, with times in milliseconds, for the database `shop`. */
  write(lines: string[]): Promise<void>;
}

export async function startInflux(): Promise<Influx> {
  const folder = scratchFolder();
  const [address, backupAddress] = await Promise.all([freeAddress(), freeAddress()]);
  const config = `
    reporting-enabled = false
    reporting-disabled = true
    bind-address = "${backupAddress}"
    [meta]
    dir = "${folder}/meta"
    [data]
    dir = "${folder}/data"
    wal-dir = "${folder}/wal"
    [monitor]
    store-enabled = false
    [http]
    bind-address = "${address}"
    auth-enabled = true
    shared-secret = "${INFLUX_JWT_SECRET}"
    max-row-limit = 1500`;
  writeFileSync(join(folder, 'config'), config);
  const url = `http://${address}`;
  const post = async (path: string, body?: string): Promise<void> => {
    const headers = { authorization: `Basic ${btoa(`${INFLUX_USER.user}:${INFLUX_USER.password}`)}` };
    const response = await fetch(url + path, { method: 'POST', headers, body });
    if (!response.ok) throw new Error(await response.text());
  };
  const server = await new Server(
    url,
    ['influxd', '-config', join(folder, 'config')],
    async () => (await fetch(`${url}/ping`)).ok,
  ).start();
  await post(`/query?q=CREATE USER admin WITH PASSWORD '${INFLUX_USER.password}' WITH ALL PRIVILEGES`);
  await post('/query?q=CREATE DATABASE shop');
  return Object.assign(server, { write: (lines: string[]) => post('/write?db=shop&precision=ms', lines.join('\n')) });
}
