import type { Progress } from '../results/series';

const REPORT_EVERY_MS = 50;
/** Before this, start-up would distort the estimate of the time left. */
const ESTIMATE_AFTER_MS = 3000;

/** Turns work done, in `stepCost` units, into progress and the time left. */
export class Meter {
  private planned = 0;
  private done = 0;
  /** Work that was found in a cache, and says nothing of speed. */
  private spared = 0;
  private readonly startMs = performance.now();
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
    const elapsed = now - this.startMs;
    const left = Math.max(0, this.planned - this.done);
    const remainingMs =
      elapsed > ESTIMATE_AFTER_MS && this.done > this.spared ? (elapsed * left) / (this.done - this.spared) : undefined;
    this.onProgress?.({ phase, fraction: this.planned > 0 ? 1 - left / this.planned : 0, remainingMs });
  }
}
