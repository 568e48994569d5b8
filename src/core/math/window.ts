/** The latest values of a series, and their sum. It starts full of zeros. */
export class Window {
  readonly state: { values: Float64Array; next: number; seen: number; sum: number };

  constructor(readonly size: number) {
    this.state = { values: new Float64Array(size), next: 0, seen: 0, sum: 0 };
  }

  /** The value that the next push drops. */
  get oldest(): number {
    return this.state.values[this.state.next];
  }

  get full(): boolean {
    return this.state.seen >= this.size;
  }

  push(value: number): void {
    const { state } = this;
    state.sum += value - state.values[state.next];
    state.values[state.next] = value;
    state.seen += 1;
    if (++state.next < this.size) return;
    state.next = 0;
    // Adding up afresh once a lap stops rounding errors from building.
    state.sum = 0;
    for (let i = 0; i < this.size; i++) state.sum += state.values[i];
  }

  /** NaN until it has filled. */
  get mean(): number {
    return this.full ? this.state.sum / this.size : NaN;
  }

  clear(): void {
    this.state.values.fill(0);
    this.state.next = this.state.seen = this.state.sum = 0;
  }
}
