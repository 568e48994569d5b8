import { ProblemError } from '../core/problem';
import type { LiveView } from '../protocol/live';
import { counted } from '../sources/limits';
import { breathe } from '../sources/rows';
import type { Feed, Polled } from '../sources/source';
import type { WatchOptions } from './api';
import type { Journal } from './journal';
import { openJournal, type Origin } from './opening';
import type { Target } from './outbox';
import { Pager } from './pager';
import type { JournalState, Saved } from './saved';
import { Session } from './session';
import type { Timeline } from './timeline';

const STEPS_AT_ONCE = 2000;
const SAVE_EVERY_MS = 1000;
const RETRY_MS = 1000;

/** A scenario on real data. */
export interface Followed extends Origin {
  name: string;
  targets: Target[];
  /** Calibrates on the journal's studied rows, for a timeline that has yet to take its first step. */
  prepare(signal: AbortSignal, journal: Journal): Promise<Timeline>;
}

/** Follows real data. Rows go to the journal, then through the detectors, and a notice is saved before it is sent. */
export class Follower extends Session {
  private readonly pager: Pager;
  private journal?: Journal;
  private feed?: Feed;
  private polled: Polled = { warnings: [] };
  private savedAt = 0;

  constructor(
    private readonly followed: Followed,
    private readonly saved: Saved,
    options: WatchOptions,
  ) {
    super(followed.name, options);
    const { name: scenario, targets, access } = followed;
    const changed = (): void => {
      this.save();
      this.show();
    };
    this.pager = new Pager(saved.state, { scenario, targets, access, changed, log: (line) => options.onLog?.(line) });
  }

  /** Resumes, or reads the history. Throws on a mistake, while a source that is only away is left for `run` to wait on. */
  async open(signal = this.stopping.signal): Promise<void> {
    this.options.onProgress?.({ phase: 'reading', fraction: 0 });
    const opened = await openJournal(this.followed, this.saved, signal);
    if ('silence' in opened) return this.note({ ...opened, warnings: [] });
    if (opened.kept === this.saved.state.journal)
      this.options.onLog?.(`Resuming after ${counted(opened.kept.handled, 'row')}.`);
    await this.replay(opened.journal, opened.kept, signal);
  }

  protected status(): Pick<LiveView, 'status'> & Partial<LiveView> {
    const { polled, pager } = this;
    return {
      status: polled.silence === undefined ? 'following' : 'no-data',
      reason: polled.silence,
      openAlarms: pager.openAlarms,
      warnings: [...polled.warnings, ...(this.timeline?.warnings ?? []), ...pager.outbox.warnings],
      data: this.journal?.report,
    };
  }

  protected async run(): Promise<string> {
    try {
      this.show();
      this.pager.outbox.deliver();
      for (let tries = 1; !this.feed && (await this.rest(Math.min(tries, 15) * RETRY_MS)); tries++) await this.open();
      for (let waitMs = 0; await this.rest(waitMs);) waitMs = await this.follow();
    } catch (cause) {
      if (!this.stopping.signal.aborted) throw cause;
    } finally {
      await this.close();
    }
    return 'Stopped.';
  }

  async close(): Promise<void> {
    try {
      await this.pager.outbox.stop();
      this.save();
    } finally {
      this.feed?.close();
      this.journal?.close();
      this.saved.release();
    }
  }

  /** Polls once, and returns how long to wait. */
  private async follow(): Promise<number> {
    const [journal, feed] = [this.journal!, this.feed!];
    const { signal } = this.stopping;
    let { pollMs } = feed;
    const polled = await feed
      .poll((row) => journal.append(row))
      .catch((cause: unknown): Polled => {
        if (!(cause instanceof ProblemError)) throw cause;
        pollMs = Math.max(pollMs, RETRY_MS);
        return { warnings: [], silence: cause.message };
      });
    if (journal.mark !== this.saved.state.journal!.mark) this.save();
    const isNews = await this.catchUp(signal);
    this.note(polled);
    if (polled.wider || (isNews && journal.isOutgrown(this.pager.openAlarms.length > 0))) {
      this.options.onLog?.(
        polled.wider ? 'A new series turned up. Calibrating again.' : 'The history has doubled. Calibrating again.',
      );
      await this.replay(await journal.renewed(this.saved, polled.wider), this.saved.state.journal!, signal);
    }
    return pollMs;
  }

  /** Calibrates, and goes over the rows that were dealt with before, to stand where the watch stood. */
  private async replay(journal: Journal, kept: JournalState, signal: AbortSignal): Promise<void> {
    const { followed, pager, options } = this;
    const isNew = kept !== this.saved.state.journal;
    let timeline: Timeline | undefined;
    try {
      timeline = await followed.prepare(signal, journal);
      kept.handled = Math.min(kept.handled, journal.rows);
      pager.beginReplay();
      while (timeline.step < kept.handled) {
        for (const event of timeline.advance(Math.min(kept.handled, timeline.step + STEPS_AT_ONCE))) {
          pager.replayed(event, kept);
          if (isNew) options.onEvent?.(event, true);
        }
        await breathe(signal);
      }
    } catch (cause) {
      timeline?.history.close();
      journal.close();
      throw cause;
    }
    this.dispose();
    this.journal?.close();
    this.feed?.close();
    [this.journal, this.timeline] = [journal, timeline];
    this.feed = followed.source.follow(followed.data, followed.access, journal, this.stopping.signal);
    kept.studied = journal.savedSpool;
    this.saved.state.journal = kept;
    for (const warning of timeline.warnings) options.onLog?.(warning);
    pager.endReplay(timeline, isNew);
    this.save();
    this.saved.removeOldJournals();
    pager.outbox.deliver();
    this.show();
  }

  private async catchUp(signal: AbortSignal): Promise<boolean> {
    const [journal, timeline] = [this.journal!, this.timeline!];
    const { state } = this.saved;
    const from = timeline.step;
    while (timeline.step < journal.rows) {
      const waiting = state.parcels.length;
      const events = timeline.advance(Math.min(journal.rows, timeline.step + STEPS_AT_ONCE));
      this.pager.live(events, timeline.step);
      state.journal!.handled = timeline.step;
      this.show();
      if (events.length > 0 || state.parcels.length > waiting || Date.now() - this.savedAt > SAVE_EVERY_MS) this.save();
      this.pager.outbox.deliver();
      for (const event of events) this.options.onEvent?.(event, false);
      await breathe(signal);
    }
    return timeline.step > from;
  }

  private note(polled: Polled): void {
    const { silence, warnings } = this.polled;
    this.polled = polled;
    const news = polled.warnings.filter((warning) => !warnings.includes(warning));
    if (polled.silence !== silence)
      news.push(polled.silence === undefined ? 'Data is coming again.' : `No data. ${polled.silence}`);
    for (const line of news) this.options.onLog?.(line);
    if (news.length > 0 || polled.warnings.length !== warnings.length) this.show();
  }

  private save(): void {
    const { journal, saved } = this;
    journal?.sync();
    if (journal) saved.state.journal!.mark = journal.mark;
    saved.write();
    this.savedAt = Date.now();
  }
}
