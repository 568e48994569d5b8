import { createHash, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Job } from './job';

/** Equal for equal work. Data counts by its content, not by where it is spooled. */
export function keyOf({ spool, ...job }: Job, ...more: unknown[]): string {
  return createHash('sha1')
    .update(JSON.stringify([job, spool?.digest, more]))
    .digest('hex');
}

/** Of the content of a job's data and modules, wherever they lie. */
export function digestOfFiles({ spool, modules = {} }: Job): string {
  return createHash('sha1')
    .update(JSON.stringify([spool?.digest, Object.values(modules).map(({ digest }) => digest)]))
    .digest('hex');
}

/** Tells one build's results from another's. */
export function digestOfBuild(workerFile: string): string {
  return createHash('sha1').update(readFileSync(workerFile)).digest('hex');
}

/** Keeps what was used last, up to a total weight. */
export class Recent<T> {
  private readonly entries = new Map<string, { value: T; weight: number }>();
  private weight = 0;

  constructor(
    private readonly mostWeight: number,
    private readonly onDrop?: (value: T) => void,
  ) {}

  get(key: string): T | undefined {
    const entry = this.entries.get(key);
    if (entry === undefined) return undefined;
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.value;
  }

  set(key: string, value: T, weight = 1): void {
    this.drop(key);
    this.entries.set(key, { value, weight });
    this.weight += weight;
    for (const oldest of this.entries.keys()) {
      if (this.weight <= this.mostWeight) return;
      this.drop(oldest);
    }
  }

  private drop(key: string): void {
    const entry = this.entries.get(key);
    if (entry === undefined) return;
    this.entries.delete(key);
    this.weight -= entry.weight;
    this.onDrop?.(entry.value);
  }
}

const MOST_FILES = 2000;

/** Small JSON values that outlast the process. It is only a cache: when the disk fails, they are worked out again. */
export class DiskCache<T> {
  private pruned = false;

  constructor(private readonly folder: string) {}

  async get(key: string): Promise<T | undefined> {
    return readFile(join(this.folder, `${key}.json`), 'utf8')
      .then((text) => JSON.parse(text) as T)
      .catch(() => undefined);
  }

  async set(key: string, value: T): Promise<void> {
    const draft = join(this.folder, `${randomUUID()}.tmp`);
    try {
      await mkdir(this.folder, { recursive: true });
      await writeFile(draft, JSON.stringify(value));
      await rename(draft, join(this.folder, `${key}.json`));
      if (!this.pruned) await this.prune();
    } catch {
      await rm(draft, { force: true }).catch(() => {});
    }
  }

  private async prune(): Promise<void> {
    this.pruned = true;
    const files = (await readdir(this.folder))
      .filter((name) => /^[0-9a-f]{40}\.json$/.test(name))
      .map((name) => join(this.folder, name));
    if (files.length <= MOST_FILES) return;
    const dated = await Promise.all(files.map(async (file) => ({ file, ms: (await stat(file)).mtimeMs })));
    const older = dated.sort((a, b) => b.ms - a.ms).slice(MOST_FILES / 2);
    await Promise.all(older.map(({ file }) => rm(file)));
  }
}
