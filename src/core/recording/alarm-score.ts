import type { ChangeSpan } from '../drift/schedule';

/** One detector's alarms in one replicate, set against the true changes. */
export class AlarmScore {
  alarms = 0;
  falseAlarms = 0;
  private caught = 0;
  private delays = 0;
  /** The steps that were left after the changes that it caught. */
  private caughtSpans = 0;
  /** The first change that can still be caught. */
  private open = 0;

  constructor(private readonly changes: readonly ChangeSpan[]) {}

  note(step: number): void {
    const { changes } = this;
    this.alarms += 1;
    if (changes.length === 0 || step < changes[0].step) this.falseAlarms += 1;
    while (this.open < changes.length && changes[this.open].until <= step) this.open += 1;
    const change = changes[this.open];
    if (change === undefined || step < change.step) return;
    this.caught += 1;
    this.delays += step - change.step + 1;
    this.caughtSpans += change.until - change.step;
    this.open += 1;
  }

  /** No later alarm could change the delay or the misses. */
  get settled(): boolean {
    return this.open === this.changes.length;
  }

  // Each of these is NaN where there is nothing to average.

  get delay(): number {
    return this.delays / this.caught;
  }

  get missed(): number {
    return 1 - this.caught / this.changes.length;
  }

  get chargedDelay(): number {
    return (this.delays + totalSpan(this.changes) - this.caughtSpans) / this.changes.length;
  }
}

export function totalSpan(changes: readonly ChangeSpan[]): number {
  return changes.reduce((sum, { step, until }) => sum + until - step, 0);
}
