import type { Finding } from '../events';
import type { Direction } from './detector';
import { positivePart } from './direction';

/** Page's two one-sided sums. Their floor at zero stops a long healthy stretch from hiding a later change. */
export class Sums {
  readonly state = { rise: 0, drop: 0 };
  private readonly watchesRise: boolean;
  private readonly watchesDrop: boolean;

  constructor(direction: Direction) {
    this.watchesRise = direction !== 'down';
    this.watchesDrop = direction !== 'up';
  }

  /** Returns the larger sum. */
  add(deviation: number, allowance: number): number {
    const { state } = this;
    if (!this.watchesRise) return (state.drop = positivePart(state.drop - (deviation + allowance)));
    state.rise = positivePart(state.rise + (deviation - allowance));
    if (!this.watchesDrop) return state.rise;
    state.drop = positivePart(state.drop - (deviation + allowance));
    return state.rise + positivePart(state.drop - state.rise);
  }

  direction(): Finding['direction'] {
    return !this.watchesRise || this.state.drop > this.state.rise ? 'down' : 'up';
  }
}
