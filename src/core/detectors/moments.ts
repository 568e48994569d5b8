/** Normal data reaches twice as many standard deviations on each side of its mean. */
const ROOMY = 1.5;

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
   * The size of change that the data has room for, as a share of what normal data has. A 2% click rate can only fall
   * by 0.14σ, so a chart that is tuned to a shift of 1σ would never see it fall.
   */
  room(): number {
    const { weight, sum, squares, cubes, low, high } = this.state;
    const sd = this.sd();
    const mean = sum / weight;
    const nearest = Math.min(mean - low, high - mean);
    if (nearest >= ROOMY * sd) return 1;
    // Noise on a sparse reward pushes its minimum out; the zeros still lie about σ / skewness from the mean.
    const skewness = Math.abs((cubes - 3 * mean * squares) / weight + 2 * mean * mean * mean) / (sd * sd * sd);
    const reach = Math.min(nearest / sd, 1 / skewness);
    return reach > 0 ? reach / ROOMY : 1;
  }
}
