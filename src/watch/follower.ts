import type { Spec } from '../core/component';
import { ProblemError } from '../core/problem';
import type { LiveView } from '../protocol/live';
import { breathe } from '../sources/rows';
import type { Access, DataDefinition, Feed, Polled } from '../sources/source';
import type { WatchOptions } from './api';
import { Journal } from './journal';
import type { Target } from './outbox';
import { Pager } from './pager';
import { digest, type JournalState, type Saved } from './saved';
import { Session } from './session';
import type { Timeline } from './timeline';

const STEPS_AT_ONCE = 2000;
const SAVE_EVERY_MS = 1000;
const RETRY_MS = 1000;
/** Failures of a first read that time may mend. Any other is a mistake in the scenario. */
const PASSING = ['unreachable', 'no-rows'];
/** Keys of `data` that leave the rows as they are. */
const INCIDENTAL = ['from', 'to', 'settle', 'timeout', 'retries', 'changes', 'exclude'];

/** A scenario on real data. */
export interface Followed {
  name: string;
  text: string;
  data: Spec;
  source: DataDefinition;
  access: Access;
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
    const { saved, followed } = this;
    const dataKey = digest(
      Object.entries(followed.data)
        .filter(([key]) => !INCIDENTAL.includes(key))
        .sort(),
    );
    const scenarioKey = digest(followed.text);
    const kept = saved.state.journal?.dataKey === dataKey ? saved.state.journal : undefined;
    if (kept) {
      if (kept.scenarioKey !== scenarioKey) Object.assign(kept, { scenarioKey, liveFrom: kept.handled });
      this.options.onLog?.(`Resuming after ${kept.handled.toLocaleString('en-US')} rows.`);
      return this.replay(
        new Journal({ ...kept.studied, file: saved.pathOf(kept.studied.file) }, kept.mark),
        kept,
        signal,
      );
    }
    saved.removeOldJournals();
    try {
      this.options.onProgress?.({ phase: 'reading', fraction: 0 });
      const history = await followed.source.history(followed.data, followed.access, saved.newJournal(), signal);
      // Two rows give the length of a step, and the first values give the series.
      if (history.rows < 2 || history.columns.every(({ name }) => history.report.missing[name] === history.rows)) {
        return this.note({ warnings: [], silence: 'Waiting for the first values.' });
      }
      const journal = new Journal(history, 0);
      const { rows, savedSpool: studied } = journal;
      await this.replay(
        journal,
        { dataKey, scenarioKey, studied, mark: 0, handled: rows, liveFrom: rows, heard: [] },
        signal,
      );
    } catch (cause) {
      if (!(cause instanceof ProblemError && PASSING.includes(cause.problem.code))) throw cause;
      this.note({ warnings: [], silence: cause.message });
    }
  }

  protected status(): Pick<LiveView, 'status'> & Partial<LiveView> {
    const { polled, pager } = this;
    return {
      status: polled.silence === undefined ? 'following' : 'no-data',
      reason: polled.silence,
      openAlarms: pager.openAlarms,
      warnings: [...polled.warnings, ...pager.outbox.warnings],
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
    // Not during an incident, whose rows would be taken for the baseline.
    if (polled.wider || (isNews && journal.outgrown && this.pager.openAlarms.length === 0)) {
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
