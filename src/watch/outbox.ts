import { setTimeout as sleep } from 'node:timers/promises';
import type { Notice } from '../sources/alerts/alert';
import { RequestFailed, send, type Request } from '../sources/http';
import type { Access } from '../sources/source';

const TIMEOUT_MS = 10_000;
const BACKOFF_MS = { first: 1000, longest: 120_000 };
const REFUSALS_SHOWN = 5;

export interface Target {
  /** Stands for the target in saved state. */
  id: string;
  /** For messages, without the path of its address. */
  name: string;
  request(notice: Notice): Pick<Request, 'url' | 'json' | 'tokenScheme'>;
}

/** Plain data, saved with the watch. */
export interface Parcel {
  target: string;
  notice: Notice;
}

/**
 * Delivers notices to each target in order, for as long as it takes. A notice is saved before it is sent and dropped
 * only after it was taken, so a crash in between repeats it, under the same key, and never loses it.
 */
export class Outbox {
  private readonly sending = new Map<Target, Promise<void>>();
  private readonly failures = new Map<Target, string>();
  private readonly refusals: string[] = [];
  private readonly stopping = new AbortController();

  /** @param changed Called when `parcels` or `warnings` has changed, with a line for the log. */
  constructor(
    private readonly parcels: Parcel[],
    private readonly targets: readonly Target[],
    private readonly access: Access,
    private readonly changed: (line: string) => void,
  ) {
    const kept = parcels.filter(({ target }) => targets.some(({ id }) => id === target));
    parcels.splice(0, parcels.length, ...kept);
  }

  get warnings(): string[] {
    return [...this.failures.values(), ...this.refusals.slice(-REFUSALS_SHOWN)];
  }

  add(notice: Notice): void {
    for (const { id } of this.targets) this.parcels.push({ target: id, notice });
  }

  /** Starts on what is waiting. Call it once that is saved. */
  deliver(): void {
    for (const target of this.targets) {
      if (this.sending.has(target) || !this.nextFor(target)) continue;
      this.sending.set(
        target,
        this.drain(target).finally(() => this.sending.delete(target)),
      );
    }
  }

  /** Lets requests under way finish, so that a clean stop repeats nothing. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.sending.values());
  }

  private nextFor({ id }: Target): Parcel | undefined {
    return this.parcels.find(({ target }) => target === id);
  }

  private async drain(target: Target): Promise<void> {
    const { signal } = this.stopping;
    let waitMs = BACKOFF_MS.first;
    for (let parcel = this.nextFor(target); parcel && !signal.aborted; parcel = this.nextFor(target)) {
      const { action, summary } = parcel.notice;
      const what = `the ${action} "${summary}" to ${target.name}`;
      let line = `Sent ${what}.`;
      try {
        await send({ ...target.request(parcel.notice), timeoutMs: TIMEOUT_MS }, this.access);
      } catch (cause) {
        if (!(cause instanceof RequestFailed)) throw cause;
        // Only a notice that is itself at fault is given up. An address or a secret can be mended, and the watch restarted.
        if (![400, 413, 422].includes(cause.status ?? 0)) {
          const pauseMs = Math.min(Math.max(waitMs, cause.retryAfterMs), BACKOFF_MS.longest);
          this.failures.set(target, `Could not send ${what}. ${cause.message} Trying again in ${pauseMs / 1000} s.`);
          this.changed(this.failures.get(target)!);
          await sleep(pauseMs, undefined, { signal }).catch(() => {});
          waitMs *= 2;
          continue;
        }
        this.refusals.push((line = `Gave up sending ${what}. ${cause.message}`));
      }
      waitMs = BACKOFF_MS.first;
      this.failures.delete(target);
      this.parcels.splice(this.parcels.indexOf(parcel), 1);
      this.changed(line);
    }
  }
}
