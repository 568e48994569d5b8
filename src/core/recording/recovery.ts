import type { ChangeSpan } from '../drift/schedule';
import { Window } from '../math/window';

const WINDOW = 50;
const SHORTFALL = 0.1;

/** Finds, for each change, the first run of 50 steps whose expected reward reaches 90% of the best attainable. */
export class Recovery {
  /** Steps before this one need not be shown to it. */
  from: number;
  private current = 0;
  private recovered = 0;
  private steps = 0;
  private readonly surplus: Window;

  constructor(private readonly changes: readonly ChangeSpan[]) {
    this.from = changes[0]?.step ?? Infinity;
    this.surplus = new Window(changes.length > 0 ? WINDOW : 0);
  }

  observe(step: number, expected: number, attainable: number): void {
    const change = this.changes[this.current];
    this.surplus.push(expected - attainable + SHORTFALL * Math.abs(attainable));
    const reached = this.surplus.mean >= -1e-12 * Math.abs(attainable);
    if (reached) {
      this.recovered += 1;
      this.steps += step + 1 - WINDOW - change.step;
    }
    if (reached || step + 1 >= change.until) {
      this.surplus.clear();
      this.from = this.changes[++this.current]?.step ?? Infinity;
    }
  }

  get meanSteps(): number {
    return this.steps / this.recovered;
  }

  get unrecovered(): number {
    return 1 - this.recovered / this.changes.length;
  }
}
