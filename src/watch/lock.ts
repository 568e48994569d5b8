import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { error, ProblemError } from '../core/problem';

const HEARTBEAT_MS = 10_000;
/** Process ids are reused, so a live one counts only while it keeps the lock fresh. */
const STALE_MS = 120_000;

function holderOf(file: string): number | undefined {
  try {
    const pid = Number(readFileSync(file, 'utf8'));
    const ageMs = Date.now() - statSync(file).mtimeMs;
    // In a container, a restarted watch has the id of the one that was killed.
    if (!(pid > 0) || ageMs > STALE_MS || (pid === process.pid && ageMs > 1000 * process.uptime())) return undefined;
    process.kill(pid, 0);
    return pid;
  } catch (cause) {
    return (cause as NodeJS.ErrnoException).code === 'EPERM' ? NaN : undefined;
  }
}

/** Keeps two watches of one scenario from each paging. Returns the way to let go. */
export function lock(file: string): () => void {
  const holder = holderOf(file);
  if (holder !== undefined) {
    const message = `This scenario is already being watched, by process ${holder || 'of another user'}. Stop that watch first.`;
    throw new ProblemError(error('already-watched', [], message));
  }
  rmSync(file, { force: true });
  writeFileSync(file, String(process.pid), { flag: 'wx' });
  const beat = (): void => statSync(file, { throwIfNoEntry: false }) && utimesSync(file, new Date(), new Date());
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(file, { force: true });
  };
}
