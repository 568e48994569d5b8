/** The running, weighted moments and extremes of one series. */
export class Moments {
  /** Power sums are of value − `origin`, the first value: a constant gives exactly 0, and an offset costs nothing. */
  readonly state = { count: 0, origin: 0, weight: 0, sum: 0, squares: 0, cubes: 0, fourths: 0, low: 0, high: 0 };

  add(value: number, weight: number): void {
    const { state } = this;
    if (state.count === 0) state.origin = value;
    const offset = value - state.origin;
    const square = weight * offset * offset;
    state.count += 1;
    state.weight += weight;
    state.sum += weight * offset;
    state.squares += square;
    state.cubes += square * offset;
    state.fourths += square * offset * offset;
    if (offset < state.low) state.low = offset;
    if (offset > state.high) state.high = offset;
  }

  mean(): number {
    return this.state.origin + this.state.sum / this.state.weight;
  }

  /** Of a value with the mean weight. */
  sd(): number {
    const { count, weight, sum, squares } = this.state;
    if (count < 2) return 0;
    return Math.sqrt((Math.max(0, squares - (sum * sum) / weight) / weight) * (count / (count - 1)));
  }

  /** About how many values carry the variance: a third of them for normal data, only the clicks for rare clicks. */
  carriers(): number {
    const { count, weight, sum, squares, cubes, fourths } = this.state;
    const mean = sum / weight;
    const second = squares / weight - mean * mean;
    const fourth = (fourths - 4 * mean * cubes + 6 * mean * mean * squares) / weight - 3 * mean ** 4;
    return fourth > 0 ? (count * second * second) / fourth : Infinity;
  }

  /**
   * A cumulative sum's allowance per step: `sigmas` standard deviations, but at most a third of the way from the mean
   * to the nearer extreme. A 2% click rate can only fall by 0.14σ, so a larger allowance would never see it fall.
   */
  allowance(sigmas: number): number {
    const { weight, sum, low, high } = this.state;
    const mean = sum / weight;
    return Math.min(sigmas * this.sd(), (mean - low) / 3, (high - mean) / 3);
  }
}
