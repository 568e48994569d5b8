import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { readdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';

export type Content = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const DRAFT = /^\.driftlab-[0-9a-f-]{36}\.draft$/;
const ABANDONED_MS = 24 * 3600_000;

const CURES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space, or choose another place',
  EDQUOT: 'the disk quota is used up. Free some space, or choose another place',
  EFBIG: 'it is larger than a file may be here. Choose another place',
  ENOENT: 'its folder does not exist. Create it first',
  ENOTDIR: 'a part of its path is a file, not a folder',
  EEXIST: 'it is a file, not a folder',
  EISDIR: 'it is a folder. Name a file',
  EACCES: 'permission is denied. Choose another place',
  EROFS: 'the disk is read-only. Choose another place',
};

/** Words a fault of the file system for the user, and lets any other pass. */
export function cannotWrite(file: string, thrown: unknown): unknown {
  const cure = CURES[(thrown as NodeJS.ErrnoException | undefined)?.code ?? ''];
  return cure === undefined ? thrown : new Error(`Cannot write ${file}: ${cure}.`, { cause: thrown });
}

/**
 * Writes each file beside its place, and moves them in only when all are on the disk.
 * After a fault or a cancellation, what was there before is untouched.
 */
export async function writeWhole(files: readonly [string, Content][], signal?: AbortSignal): Promise<void> {
  const drafts: { draft: string; target: string }[] = [];
  try {
    for (const [file, content] of files) {
      const existing = await stat(file).catch(() => undefined);
      // A pipe or a device cannot be replaced, only written to.
      const inPlace = existing !== undefined && !existing.isFile();
      const target = existing?.isFile() ? await realpath(file) : file;
      const draft = inPlace ? file : join(dirname(target), `.driftlab-${randomUUID()}.draft`);
      if (!inPlace) drafts.push({ draft, target });
      const sink = createWriteStream(draft, { flush: !inPlace, mode: existing?.mode });
      const closed = new Promise<void>((resolve) => sink.once('close', resolve));
      await pipeline(content, sink, { signal }).catch(async (thrown: unknown) => {
        // The draft may still be being created, and would then outlive its removal.
        await closed;
        signal?.throwIfAborted();
        throw cannotWrite(file, thrown);
      });
    }
    for (const { draft, target } of drafts) await rename(draft, target);
  } catch (thrown) {
    await Promise.allSettled(drafts.map(({ draft }) => rm(draft)));
    throw thrown;
  }
}

/** Removes the drafts of a process that was killed. Recent ones may be another window's, and stay. */
export async function clearAbandonedDrafts(folder: string): Promise<void> {
  const files = (await readdir(folder)).map((name) => join(folder, name));
  await Promise.allSettled(
    files
      .filter((file) => DRAFT.test(basename(file)))
      .map(async (file) => {
        if (Date.now() - (await stat(file)).mtimeMs > ABANDONED_MS) await rm(file);
      }),
  );
}
