import type { AlarmEvent } from '../events';
import type { Guard } from '../guardrails/guard';
import type { Responder } from './responder';
import type { Watcher } from './watcher';

/** Shows each row to the guardrails and detectors, and passes their alarms to the responder. */
export class Monitor {
  /** The first alarm of this step. */
  private alarm?: AlarmEvent;

  constructor(
    readonly watchers: readonly Watcher[],
    readonly guards: readonly Guard[],
    private readonly responder: Responder | undefined,
    private readonly row: Float64Array,
    /** Where the row's evidence columns start. The guardrails' follow them. */
    private readonly firstSlot: number,
  ) {}

  noteAlarm(alarm: AlarmEvent): void {
    this.alarm ??= alarm;
  }

  observe(step: number, slip: number): void {
    const { watchers, guards, responder, row, firstSlot } = this;
    for (let g = 0; g < guards.length; g++) row[firstSlot + watchers.length + g] = guards[g].close(step, row);
    if (responder !== undefined && responder.state.inFallback) {
      // The switch itself moves the metrics, so detectors wait for it to end and then start over.
      for (let w = 0; w < watchers.length; w++) row[firstSlot + w] = NaN;
      if (responder.tryRestore(step)) for (const watcher of watchers) watcher.reset();
      return;
    }
    for (let w = 0; w < watchers.length; w++) watchers[w].observe(step, slip, row, firstSlot + w);
    if (this.alarm !== undefined || guards.length > 0) this.respond(step);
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
