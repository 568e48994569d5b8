import { setTimeout as sleep } from 'node:timers/promises';
import { metricsOf } from '../core/monitor/watcher';
import type { LiveControl, LiveView, LiveWindow } from '../protocol/live';
import type { Trace } from '../results/series';
import type { Watch, WatchOptions } from './api';
import type { Timeline } from './timeline';

const LEAST_MS_BETWEEN_VIEWS = 60;
const NO_STEPS: Trace = {
  from: 0,
  to: 0,
  bucketSteps: 1,
  variant: 0,
  replicate: 0,
  series: [],
  events: [],
  changes: [],
};

/** What a played simulation and a watch on real data share: the window, the flow of views, and stopping. */
export abstract class Session implements Watch {
  ended!: Promise<void>;
  protected timeline?: Timeline;
  protected readonly stopping = new AbortController();
  private window: LiveWindow = 'all';
  private finished?: string;
  private timer?: NodeJS.Timeout;
  private shownAt = 0;

  constructor(
    readonly name: string,
    protected readonly options: WatchOptions,
  ) {}

  /** Runs until it is stopped or has nothing left to do, and says which. */
  protected abstract run(): Promise<string>;

  protected abstract status(): Pick<LiveView, 'status'> & Partial<LiveView>;

  start(): this {
    // After the caller has the watch in hand, since its callbacks may well use it.
    this.ended = sleep(0)
      .then(() => this.run())
      .then(
        (reason) => this.finish(reason),
        (cause: Error) => {
          this.finish(`The watch failed: ${cause.message}`);
          throw cause;
        },
      );
    return this;
  }

  control(control: LiveControl): void {
    if (control.action === 'window') this.window = control.window;
    if (control.action === 'stop') this.stopping.abort();
    this.show();
  }

  trace(from: number, to: number): Trace {
    return this.timeline?.trace(from, to) ?? NO_STEPS;
  }

  dispose(): void {
    this.timeline?.history.close();
    this.timeline = undefined;
  }

  /** Waits, but not past a stop. Returns whether to go on. */
  protected rest(ms: number): Promise<boolean> {
    return sleep(ms, true, { signal: this.stopping.signal }).catch(() => false);
  }

  /** Sends a view at once, or as soon as the last is old enough. */
  protected show(): void {
    if (this.timer !== undefined || !this.options.onUpdate) return;
    const waitMs = this.shownAt + LEAST_MS_BETWEEN_VIEWS - performance.now();
    if (waitMs <= 0) this.publish();
    else this.timer = setTimeout(() => this.publish(), waitMs);
  }

  private finish(reason: string): void {
    this.finished = reason;
    this.publish();
  }

  private publish(): void {
    const { timeline, window, finished } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.shownAt = performance.now();
    this.options.onUpdate?.({
      window,
      stepMs: timeline?.experiment.stepMs,
      trace: timeline && timeline.step > 0 ? timeline.latest(window) : undefined,
      watched: Object.entries(timeline?.experiment.detectors ?? {}).map(([name, spec]) => [name, metricsOf(spec)]),
      fallback: timeline?.fallback,
      breaches: timeline?.breaches ?? [],
      openAlarms: [],
      warnings: [],
      ...this.status(),
      ...(finished !== undefined && { status: 'ended', reason: finished }),
    });
  }
}
