import type { Progress } from '../results/series';

const REPORT_EVERY_MS = 200;
/** Before this, the compiler's warm-up would distort the estimate of the time left. */
const ESTIMATE_AFTER_MS = 3000;

/** Turns work done, in `stepCost` units, into progress and the time left. */
export class Meter {
  private planned = 0;
  private done = 0;
  /** Work that was found in a cache, and says nothing of speed. */
  private spared = 0;
  /** Speed is measured from the first work done, since reading data and starting threads come before it. */
  private first?: { ms: number; worked: number };
  private lastMs = 0;

  constructor(private readonly onProgress?: (progress: Progress) => void) {}

  plan(work: number): void {
    this.planned += work;
  }

  spare(work: number): void {
    this.done += work;
    this.spared += work;
  }

  advance(phase: Progress['phase'], work: number): void {
    this.done += work;
    const now = performance.now();
    if (now - this.lastMs < REPORT_EVERY_MS) return;
    this.lastMs = now;
    this.first ??= { ms: now, worked: this.done - this.spared };
    const elapsed = now - this.first.ms;
    const worked = this.done - this.spared - this.first.worked;
    const left = Math.max(0, this.planned - this.done);
    const remainingMs = elapsed > ESTIMATE_AFTER_MS && worked > 0 ? (elapsed * left) / worked : undefined;
    this.onProgress?.({ phase, fraction: this.planned > 0 ? 1 - left / this.planned : 0, remainingMs });
  }
}
