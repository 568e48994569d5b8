import type { LiveControl, LiveView } from '../protocol/live';
import type { WatchOptions } from './api';
import { Session } from './session';
import type { Timeline } from './timeline';

const TICK_MS = 30;
const STEPS_PER_SECOND = { least: 0.1, most: 100_000 };
/** By default a simulation takes about this long to play. */
const PLAY_SECONDS = 60;

/** Plays a simulation's first replicate against the clock. It has no way to page anyone. */
export class Playback extends Session {
  private speed = 1;
  private paused = false;

  constructor(
    name: string,
    private readonly played: Timeline,
    options: WatchOptions,
  ) {
    super(name, options);
    this.timeline = played;
    this.setSpeed(options.speed ?? 10 ** Math.max(0, Math.round(Math.log10(played.experiment.steps / PLAY_SECONDS))));
  }

  override control(control: LiveControl): void {
    if (control.action === 'speed') this.setSpeed(control.stepsPerSecond);
    if (control.action === 'pause' || control.action === 'resume') this.paused = control.action === 'pause';
    super.control(control);
  }

  protected status(): Pick<LiveView, 'status' | 'speed'> {
    return { status: this.paused ? 'paused' : 'following', speed: this.speed };
  }

  protected async run(): Promise<string> {
    const { played } = this;
    const { steps } = played.experiment;
    this.show();
    for (let due = 0, last = performance.now(); played.step < steps;) {
      if (!(await this.rest(TICK_MS))) return 'Stopped.';
      const now = performance.now();
      // A simulation too slow for its speed falls behind the clock, rather than ever further behind its controls.
      if (!this.paused) due += (this.speed * Math.min(now - last, 3 * TICK_MS)) / 1000;
      last = now;
      const until = Math.min(steps, Math.floor(due));
      if (until <= played.step) continue;
      while (played.step < until && performance.now() - now < 2 * TICK_MS) {
        for (const event of played.advance(Math.min(until, played.step + 100))) this.options.onEvent?.(event, false);
      }
      due = Math.min(due, played.step + 1);
      this.show();
    }
    return 'The simulation reached its last step.';
  }

  private setSpeed(speed: number): void {
    if (speed > 0) this.speed = Math.min(STEPS_PER_SECOND.most, Math.max(STEPS_PER_SECOND.least, speed));
  }
}
