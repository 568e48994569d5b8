import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Run } from '../runner/run';
import { encodeRun, readRun, readSummary, RUN_EXTENSION, type RunSummary, type SavedRun } from './run-file';
import { cannotWrite, clearAbandonedDrafts, writeWhole, type Content } from './whole-files';

/** A folder with a file for each run. It has no index, so any number of processes can share it. */
export class RunStore {
  constructor(readonly folder: string) {}

  /** Saves the run, and any files that go `beside` it by name, all or none. */
  async save(run: Run, signal?: AbortSignal, beside: Record<string, Content> = {}): Promise<RunSummary> {
    const { folder } = this;
    const { summary, content } = await encodeRun(run);
    await mkdir(folder, { recursive: true }).catch((thrown: unknown) => Promise.reject(cannotWrite(folder, thrown)));
    await clearAbandonedDrafts(folder);
    const others = Object.entries(beside).map(([name, text]): [string, Content] => [join(folder, name), text]);
    await writeWhole([[this.pathOf(summary.id), content], ...others], signal);
    return summary;
  }

  /** Newest first. A run that cannot be opened is listed with its `problem`. */
  async list(): Promise<RunSummary[]> {
    const entries = await readdir(this.folder, { withFileTypes: true }).catch((thrown: NodeJS.ErrnoException) => {
      if (thrown.code === 'ENOENT') return [];
      throw thrown;
    });
    const summaries: RunSummary[] = [];
    for (const entry of entries) {
      if (entry.isDirectory() || !entry.name.endsWith(RUN_EXTENSION)) continue;
      const path = join(this.folder, entry.name);
      summaries.push(...(await readSummary(path).then(Array.of<RunSummary>, (fault: Error) => standIn(path, fault))));
    }
    return summaries.sort((a, b) => Date.parse(b.savedAt) - Date.parse(a.savedAt));
  }

  /** Throws `UnreadableRun`. */
  load(id: string): Promise<SavedRun> {
    return readRun(this.pathOf(id));
  }

  delete(id: string): Promise<void> {
    return rm(this.pathOf(id), { force: true });
  }

  pathOf(id: string): string {
    return join(this.folder, basename(id) + RUN_EXTENSION);
  }
}

/** Nothing, where another window has just deleted the file. */
async function standIn(path: string, { message }: Error): Promise<RunSummary[]> {
  const stats = await stat(path).catch(() => undefined);
  if (stats === undefined) return [];
  const id = basename(path, RUN_EXTENSION);
  const savedAt = stats.mtime.toISOString();
  return [{ id, savedAt, name: id, file: path, version: 'unknown', headline: 'Cannot be opened', problem: message }];
}
