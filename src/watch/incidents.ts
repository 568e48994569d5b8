import { createHash } from 'node:crypto';
import { DAY_MS } from '../core/duration';
import type { AlarmEvent, BreachEvent } from '../core/events';
import { describeEvent } from '../results/format';
import type { Notice } from '../sources/alerts/alert';
import { isoTime } from '../core/time';
import type { History } from './history';
import { columnOf, Recovery, type Span } from './recovery';
import { isSameBreach } from './timeline';

/** How much of the past stands for "healthy": three weeks, within these numbers of steps. */
const HEALTHY = { ms: 21 * DAY_MS, least: 2000, most: 50_000 };

export interface Incident<Event = AlarmEvent> {
  key: string;
  event: Event;
}

export interface AlarmIncident extends Incident {
  healthy: Span;
  /** The step at which it ended. It is then kept only to recognise the alarms that the return itself raises. */
  resolved?: number;
  /** What the alarm on its return showed to have moved, if not what its own alarm said. */
  aspect?: AlarmEvent['aspect'];
  /** Detectors that have had their alarm for the return. */
  returned?: string[];
}

/** Plain data, saved with the watch. */
export interface IncidentLog {
  alarms: AlarmIncident[];
  breaches: Incident<BreachEvent>[];
}

/** Decides what is paged: one incident for one change, until the metric is back. */
export class Incidents {
  private readonly recoveries = new Map<AlarmIncident, Recovery>();

  /** @param identity Tells this watch's incidents from those of others that page the same service. */
  constructor(
    private readonly log: IncidentLog,
    private readonly history: History,
    private readonly identity: { scenario: string; id: string },
    private readonly notify: (notice: Notice) => void,
  ) {}

  get openAlarms(): AlarmEvent[] {
    return this.log.alarms.filter(({ resolved }) => resolved === undefined).map(({ event }) => event);
  }

  /** Resolves what has recovered before step `to`. */
  advance(to: number): void {
    for (const incident of this.log.alarms) {
      const step = incident.resolved === undefined ? this.recoveryOf(incident)?.advance(to) : undefined;
      if (step === undefined) continue;
      // Changes that came on top of this one are over with it.
      const { metric, aspect, step: began } = incident.event;
      for (const other of this.log.alarms) {
        const { event } = other;
        if (other.resolved !== undefined || event.metric !== metric || event.aspect !== aspect) continue;
        if (event.step < began || event.step > step) continue;
        other.resolved = step;
        this.send('resolve', other, `${metric} is back at its earlier ${aspect}`, step);
      }
    }
  }

  /** @param levelSince The first step of the level that the metric had until this change. */
  alarm(event: AlarmEvent, levelSince: number): void {
    this.advance(event.step + 1);
    const related = this.log.alarms.filter((incident) => incident.event.metric === event.metric);
    if (related.some((incident) => this.accountsFor(incident, event))) return;

    const last = related.findLast(({ resolved }) => resolved !== undefined);
    let healthy = this.healthySpan(event, Math.max(levelSince, last?.resolved ?? 0));
    const settled = related.every(({ resolved }) => resolved !== undefined);
    if (last && settled && last.healthy.to - last.healthy.from > healthy.to - healthy.from) healthy = last.healthy;
    const over = related.filter(({ resolved }) => resolved !== undefined);
    for (const incident of over) this.recoveries.delete(incident);
    const incident = { key: this.keyOf(event.detector, event), event, healthy };
    this.log.alarms = [...this.log.alarms.filter((other) => !over.includes(other)), incident];
    this.send('trigger', incident, describeEvent(event), event.step);
  }

  /** Whether a past alarm's metric has yet to come back. */
  stillStands(event: AlarmEvent, levelSince: number): boolean {
    return (
      new Recovery(this.history, this.healthySpan(event, levelSince), event).advance(this.history.length) === undefined
    );
  }

  breach(event: BreachEvent): void {
    const open = this.log.breaches.find((other) => isSameBreach(other.event, event));
    if (event.kind === 'breach' && !open) {
      const incident = { key: this.keyOf(event.guardrail, event), event };
      this.log.breaches.push(incident);
      this.send('trigger', incident, describeEvent(event), event.step);
    } else if (event.kind === 'breach-ended' && open) {
      this.log.breaches = this.log.breaches.filter((other) => other !== open);
      this.send('resolve', open, `${event.metric} is within the limit of ${event.guardrail} again`, event.step);
    }
  }

  private accountsFor(incident: AlarmIncident, event: AlarmEvent): boolean {
    const { resolved, returned = [] } = incident;
    const again = event.direction === incident.event.direction || event.aspect !== incident.event.aspect;
    if (again && event.changeStep <= incident.event.step && resolved === undefined) return true;
    if (returned.includes(event.detector) || !this.recoveryOf(incident)?.explains(event)) return false;
    if (resolved !== undefined) incident.returned = [...returned, event.detector];
    else if (incident.event.aspect === 'level' && event.aspect === 'spread' && event.direction === 'down') {
      incident.aspect = event.aspect;
      this.recoveries.delete(incident);
    }
    return true;
  }

  private healthySpan({ changeStep }: AlarmEvent, levelSince: number): Span {
    const byTime = this.history.stepAt(this.history.timeOf(changeStep) - HEALTHY.ms);
    const earliest = Math.max(changeStep - HEALTHY.most, Math.min(byTime, changeStep - HEALTHY.least));
    return { from: Math.max(0, earliest, levelSince < changeStep ? levelSince : 0), to: changeStep };
  }

  /** None once an edit to the scenario has taken the metric away. */
  private recoveryOf(incident: AlarmIncident): Recovery | undefined {
    const { event, healthy } = incident;
    if ([event.metric, ...(event.moved ?? [])].some((metric) => columnOf(this.history.columns, metric) < 0))
      return undefined;
    if (!this.recoveries.has(incident)) {
      this.recoveries.set(
        incident,
        new Recovery(this.history, healthy, { ...event, aspect: incident.aspect ?? event.aspect }),
      );
      this.recoveries.get(incident)!.advance(event.step + 1);
    }
    return this.recoveries.get(incident);
  }

  /** The same again if a crash makes the watch go over the step twice. */
  private keyOf(component: string, { kind, metric, step, time }: AlarmEvent | BreachEvent): string {
    const parts = JSON.stringify([this.identity.id, kind, component, metric, time, step]);
    return `driftlab-${createHash('sha256').update(parts).digest('hex').slice(0, 32)}`;
  }

  private send(action: Notice['action'], { key, event }: Incident<Notice['event']>, words: string, step: number): void {
    const { scenario } = this.identity;
    const time = isoTime(this.history.timeOf(step) || Date.now());
    this.notify({ action, key, scenario, summary: `${scenario}: ${words}`, time, event });
  }
}
