import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Random } from '../../src/core/random';

export const ROOT = join(__dirname, '../..');

/** A process's peak memory counts its parent's at the fork, so a small one stands between. */
const LAUNCHER = `process.exitCode = child_process.spawnSync(process.execPath, process.argv.slice(1), { stdio: [0, 1, 2, 3] }).status`;

export interface Usage {
  seconds: number;
  megabytes: number;
}

/** The built command, run as a whole process in a scratch folder, with no calibration kept from before. */
export class Shell {
  readonly folder = mkdtempSync(join(tmpdir(), 'driftlab-bench-'));
  private files = 0;

  driftlab(...args: string[]): Usage {
    const probe = pathToFileURL(join(__dirname, 'usage.mjs')).href;
    const command = ['--import', probe, join(ROOT, 'dist/cli.js'), ...args];
    const { status, output } = spawnSync(process.execPath, ['-e', LAUNCHER, '--', ...command], {
      cwd: this.folder,
      env: { ...process.env, DRIFTLAB_CACHE: mkdtempSync(join(this.folder, 'cache-')) },
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(`driftlab ${args.join(' ')} failed: ${output[2]}`);
    return JSON.parse(output[3]!) as Usage;
  }

  /** JSON is YAML. */
  scenario(scenario: object): string {
    const file = join(this.folder, `${this.files++}.drift.yaml`);
    writeFileSync(file, JSON.stringify(scenario));
    return file;
  }

  /** A row a minute of normal noise. */
  csv(rows: number, metrics = 1): string {
    const file = join(this.folder, `${this.files++}.csv`);
    const [handle, random] = [openSync(file, 'w'), new Random(file)];
    let text = `time,${Array.from({ length: metrics }, (_, metric) => `m${metric}`)}\n`;
    for (let row = 0; row < rows; row++) {
      text += new Date(1.7e12 + row * 60_000).toISOString();
      for (let metric = 0; metric < metrics; metric++) text += `,${(50 + random.normal()).toFixed(4)}`;
      text += '\n';
      if (text.length < 1e6 && row < rows - 1) continue;
      writeSync(handle, text);
      text = '';
    }
    closeSync(handle);
    return file;
  }

  [Symbol.dispose](): void {
    rmSync(this.folder, { recursive: true });
  }
}

export const figure = (value: number): number => Number(value.toPrecision(3));

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
