const MOST_CUTS = 200;
/** The search ends after this many cuts in a row that do not pay: a short episode needs two before it does. */
const PATIENCE = 8;

/** A span [from, to) with its best cut, and the squares that this cut would explain. */
export interface Piece {
  from: number;
  to: number;
  cut: number;
  gain: number;
}

export interface PieceFitter<P extends Piece> {
  piece(from: number, to: number): P;
  /** Minus the log likelihood of the series, in these pieces. */
  cost(pieces: readonly P[]): number;
}

/** What fitting one more level must gain in log likelihood. */
export function cutPenalty(length: number): number {
  return Math.log(length) + 5;
}

/** Where the level of a series changes, clearest first. No value is missing. */
export function findCuts(values: Float64Array, shortest: number): number[] {
  return segment(new LagSums(values, shortest), values.length);
}

/**
 * Binary segmentation proposes cuts, and they are kept as far as
 * they beat autocorrelation as an explanation, after Cho and Fryzlewicz (2024).
 */
export function segment<P extends Piece>(fitter: PieceFitter<P>, length: number): number[] {
  const pieces = [fitter.piece(0, length)];
  const cuts: number[] = [];
  let kept = 0;
  let lowest = fitter.cost(pieces);
  while (cuts.length < Math.min(MOST_CUTS, kept + PATIENCE)) {
    const next = pieces.reduce((best, piece) => (piece.gain > best.gain ? piece : best));
    if (next.gain === 0) break;
    const halves = [fitter.piece(next.from, next.cut), fitter.piece(next.cut, next.to)];
    pieces.splice(pieces.indexOf(next), 1, ...halves);
    cuts.push(next.cut);
    const cost = fitter.cost(pieces) + cuts.length * cutPenalty(length);
    if (cost < lowest) [lowest, kept] = [cost, cuts.length];
  }
  return cuts.slice(0, kept);
}

/** The spans [from, to) that cuts make of a series. */
export function spansOf(cuts: readonly number[], length: number): [from: number, to: number][] {
  const edges = [0, ...cuts, length].sort((a, b) => a - b);
  return edges.slice(1).map((to, i) => [edges[i], to]);
}

/** Running sums that give any piece's regression on its previous value at once. */
class LagSums implements PieceFitter<Piece> {
  private readonly sums: Float64Array;
  private squares = 0;
  private products = 0;

  constructor(
    private readonly values: Float64Array,
    private readonly shortest: number,
  ) {
    this.sums = new Float64Array(values.length + 1);
    for (let i = 0; i < values.length; i++) {
      this.sums[i + 1] = this.sums[i] + values[i];
      this.squares += values[i] * values[i];
      if (i > 0) this.products += values[i] * values[i - 1];
    }
  }

  piece(from: number, to: number): Piece {
    const { sums, shortest } = this;
    const mean = (sums[to] - sums[from]) / (to - from);
    let cut = from;
    let gain = 0;
    for (let at = from + shortest; at <= to - shortest; at++) {
      const excess = sums[at] - sums[from] - mean * (at - from);
      const candidate = (excess * excess) / ((at - from) * (to - at));
      if (candidate > gain) {
        gain = candidate;
        cut = at;
      }
    }
    return { from, to, cut, gain: gain * (to - from) };
  }

  /** Of a first-order autoregression with an intercept for each piece. */
  cost(pieces: readonly Piece[]): number {
    const { sums, values } = this;
    let present = this.squares;
    let previous = this.squares;
    let cross = this.products;
    for (const { from, to } of pieces) {
      const pairs = to - from - 1;
      const later = sums[to] - sums[from + 1];
      const earlier = sums[to - 1] - sums[from];
      present -= values[from] ** 2 + (later * later) / pairs;
      previous -= values[to - 1] ** 2 + (earlier * earlier) / pairs;
      cross -= (from > 0 ? values[from] * values[from - 1] : 0) + (later * earlier) / pairs;
    }
    const rest = present - (previous > 0 ? (cross * cross) / previous : 0);
    return (values.length / 2) * Math.log(Math.max(rest, 1e-12 * this.squares) / (values.length - pieces.length));
  }
}
