import type { Stateful } from '../state';

/** Writes each step's metrics into the row: a bandit, a stream, real data or a bootstrap of it. */
export interface Source extends Stateful {
  /** Its own copy of its parameters, which drift rewrites. */
  readonly params: object;
  /** On real data with times: by how many steps the last row's time is ahead of its number, from absent rows. */
  readonly slip?: number;
  /** Called before the first step, and whenever drift has rewritten `params`. */
  retune(): void;
  /** `count` is 1 unless the wiring has room for a block. Its rows follow one another. */
  fill(step: number, count: number): void;
}
