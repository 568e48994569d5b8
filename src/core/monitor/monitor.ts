import type { AlarmEvent } from '../events';
import type { Guard } from '../guardrails/guard';
import type { Responder } from './responder';
import type { Watcher } from './watcher';

/** Shows each row to the guardrails and detectors, and passes their alarms to the responder. */
export class Monitor {
  /** The first alarm of this step. */
  private alarm: AlarmEvent | undefined = undefined;
  /** Where a row's evidence columns start. The guardrails' follow them. */
  readonly firstSlot: number;

  constructor(
    readonly watchers: readonly Watcher[],
    readonly guards: readonly Guard[],
    private readonly responder: Responder | undefined,
    private readonly rows: Float64Array,
    private readonly width: number,
  ) {
    this.firstSlot = width - watchers.length - guards.length;
  }

  noteAlarm(alarm: AlarmEvent): void {
    this.alarm ??= alarm;
  }

  /** `count` is 1 where there are guardrails or a responder. */
  observe(step: number, count: number, slip: number): void {
    const { watchers, guards, responder, rows, firstSlot } = this;
    for (let g = 0; g < guards.length; g++) rows[firstSlot + watchers.length + g] = guards[g].close(step, rows);
    if (responder !== undefined && responder.state.inFallback) {
      // The switch itself moves the metrics, so detectors wait for it to end and then start over.
      for (let w = 0; w < watchers.length; w++) rows[firstSlot + w] = NaN;
      if (responder.tryRestore(step)) this.resetWatchers();
      return;
    }
    for (let w = 0; w < watchers.length; w++) watchers[w].observe(step, count, slip, rows, this.width, firstSlot + w);
    if (this.alarm !== undefined || guards.length > 0) this.respond(step);
  }

  private resetWatchers(): void {
    for (const watcher of this.watchers) watcher.reset();
  }

  private respond(step: number): void {
    const { alarm, responder, guards } = this;
    this.alarm = undefined;
    if (responder === undefined) return;
    if (alarm !== undefined) return responder.respond(step, alarm.changeStep, `${alarm.detector} raised an alarm`);
    for (let g = 0; g < guards.length; g++) {
      const guard = guards[g];
      if (guard.triggers(step)) return responder.respond(step, step - guard.window + 1, `${guard.name} was breached`);
    }
  }
}
