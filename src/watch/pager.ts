import type { AlarmEvent, DriftEvent } from '../core/events';
import type { Access } from '../sources/source';
import { Incidents } from './incidents';
import { Outbox, type Target } from './outbox';
import { columnOf } from './recovery';
import type { JournalState, WatchState } from './saved';
import { isSameBreach, type Timeline } from './timeline';

export interface PagerHost {
  scenario: string;
  targets: Target[];
  access: Access;
  log(line: string): void;
  /** The saved state or the warnings have changed. */
  changed(): void;
}

/** Stands between events and alerts: tells history from news, and carries incidents across restarts. */
export class Pager {
  readonly outbox: Outbox;
  private incidents?: Incidents;
  /** By metric: where the level that it has now began. */
  private levels = new Map<string, number>();
  /** Alarms in a replay of watched rows that no earlier pass raised, with the start of the level before each. */
  private unheard = new Map<string, [AlarmEvent, number]>();

  constructor(
    private readonly state: WatchState,
    private readonly host: PagerHost,
  ) {
    this.outbox = new Outbox(state.parcels, host.targets, host.access, (line) => {
      host.changed();
      host.log(line);
    });
  }

  get openAlarms(): AlarmEvent[] {
    return this.incidents?.openAlarms ?? [];
  }

  /** Rows that were dealt with before are about to be gone over again. */
  beginReplay(): void {
    this.levels.clear();
    this.unheard.clear();
  }

  replayed(event: DriftEvent, { liveFrom, heard }: JournalState): void {
    if (event.kind !== 'alarm') return;
    const last = new Map(heard).get(event.metric) ?? -1;
    const since = this.noteLevel(event);
    if (event.step >= liveFrom && event.changeStep > last) this.unheard.set(event.metric, [event, since]);
  }

  /** @param renumbered The rows were read anew, so the steps of open incidents must be found again by their times. */
  endReplay({ history, breaches, step }: Timeline, renumbered: boolean): void {
    const { state, host } = this;
    state.alarms = state.alarms.filter((incident) => {
      const { event, resolved } = incident;
      if (columnOf(history.columns, event.metric) < 0 || (renumbered && (resolved !== undefined || !event.time))) {
        if (resolved === undefined)
          host.log(`The page for ${event.metric} no longer fits the scenario. Resolve it by hand.`);
        return false;
      }
      if (!renumbered) return true;
      const [changeStep, alarmStep] = [event.changeTime!, event.time!].map((time) => history.stepAt(Date.parse(time)));
      incident.event = { ...event, changeStep, step: alarmStep };
      incident.healthy = {
        from: Math.max(0, changeStep - (incident.healthy.to - incident.healthy.from)),
        to: changeStep,
      };
      return true;
    });
    const incidents = new Incidents(state, history, { scenario: host.scenario, id: state.id }, (notice) => {
      if (notice.action === 'resolve') host.log(`${notice.summary}.`);
      this.outbox.add(notice);
    });
    this.incidents = incidents;
    for (const { event } of state.breaches) {
      if (!breaches.some((open) => isSameBreach(open, event)))
        incidents.breach({ ...event, kind: 'breach-ended', step: step - 1 });
    }
    // New thresholds may put an alarm just before the row at which the old ones had yet to raise it.
    for (const [event, since] of this.unheard.values())
      if (incidents.stillStands(event, since)) this.hear(event, since);
  }

  /** Takes the events of new rows, up to step `to`. */
  live(events: readonly DriftEvent[], to: number): void {
    for (const event of events) {
      if (event.kind === 'alarm') this.hear(event, this.noteLevel(event));
      else if (event.kind === 'breach' || event.kind === 'breach-ended') this.incidents!.breach(event);
    }
    this.incidents!.advance(to);
  }

  private hear(event: AlarmEvent, levelSince: number): void {
    const journal = this.state.journal!;
    journal.heard = [...new Map(journal.heard).set(event.metric, event.step)];
    this.incidents!.alarm(event, levelSince);
  }

  private noteLevel({ metric, changeStep }: AlarmEvent): number {
    const since = this.levels.get(metric) ?? 0;
    this.levels.set(metric, changeStep);
    return since;
  }
}
