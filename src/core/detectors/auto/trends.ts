import { fitAutoregression, persistence } from './autoregression';
import { costOf, levelsOf, RESTLESS_CUTS, withoutRestlessness, type Decomposition } from './decompose';
import { addToLine, Line, lineAt, misfitOf } from './line';
import { withoutSpikes } from './outliers';
import { mean } from './sample-statistics';
import { cutPenalty, findCuts, segment, spansOf, type Piece, type PieceFitter } from './segments';

const SHORTEST = 8;
/** Squares under this share of the series' own are rounding errors. */
const ROUNDING = 1e-12;
/** Slopes that explain less than this, as a share of the noise's long-run variance, are the wander of a level rather than its trend. */
const LEAST_EXPLAINED = 0.5;
/** The persistence from which noise has no level to return to. */
export const ROAMING = 0.97;

type Account = Pick<Decomposition, 'shape' | 'levels' | 'cuts' | 'coefficients'> & { penalty: number };

/**
 * Steps account for a trend as a staircase, or as noise with a long memory that would hide any change in it.
 * This tries straight lines and a drifting random walk in their place, and returns the best of the three.
 */
export function withTrends(stepped: Decomposition): Decomposition {
  const { values, cuts, coefficients } = stepped;
  const kept = persistence(coefficients);
  if (values.length < 2 * SHORTEST || (cuts.length === 0 && kept < 0.3)) return stepped;
  const clean = withoutSpikes(values);
  let best = stepped;
  for (const account of [asLines(clean), kept > 0.7 ? asWalk(clean) : undefined]) {
    if (!account) continue;
    const { penalty, ...parts } = account;
    const cost = penalty + costOf({ ...stepped, ...parts }, clean);
    if (cost < best.cost) best = { ...stepped, ...parts, cost };
  }
  return best;
}

function asLines(values: Float64Array): Account | undefined {
  const cuts = segment(new Lines(values), values.length);
  const levels = new Float64Array(values.length);
  let [explained, left] = [0, 0];
  for (const [from, to] of spansOf(cuts, values.length)) {
    const line = lineThrough(values, from, to);
    explained += line.valueSquares - misfitOf(line);
    left += misfitOf(line);
    for (let i = from; i < to; i++) levels[i] = lineAt(line, i);
  }
  const noise = values.map((value, i) => value - levels[i]);
  const coefficients = left > ROUNDING * explained ? fitAutoregression(noise, 2 * (cuts.length + 1)) : [];
  const kept = persistence(coefficients);
  const longRun = Math.max(1, (1 + kept) / (1 - kept));
  if (explained < LEAST_EXPLAINED * longRun * left) return undefined;
  if (kept > ROAMING || (cuts.length >= RESTLESS_CUTS && kept > 0.3)) return undefined;
  const penalty = cutPenalty(values.length) / 2 + (cuts.length + 1) * slopePenalty(values.length);
  return { shape: 'lines', levels, cuts, coefficients, penalty };
}

function asWalk(values: Float64Array): Account | undefined {
  const moves = withoutSpikes(values.slice(1).map((value, i) => value - values[i]));
  const usual = mean(moves);
  for (let i = 0; i < moves.length; i++) moves[i] -= usual;
  const turns = withoutRestlessness(moves, findCuts(moves, SHORTEST));
  if (turns.length === 0) return undefined;
  const drifts = levelsOf(moves, turns);
  const levels = values.slice();
  for (let i = 1; i < levels.length; i++) levels[i] = levels[i - 1] + usual + drifts[i - 1];
  const ofMoves = fitAutoregression(
    moves.map((move, i) => move - drifts[i]),
    turns.length + 1,
    3,
  );
  // The same prediction, of values in place of their moves.
  const coefficients = [...ofMoves, 0].map((coefficient, lag) => coefficient - (ofMoves[lag - 1] ?? -1));
  return { shape: 'walk', levels, cuts: turns.map((turn) => turn + 1), coefficients, penalty: 0 };
}

function slopePenalty(length: number): number {
  return Math.log(length) / 2;
}

function lineThrough(values: Float64Array, from: number, to: number): Line {
  const line = new Line();
  for (let i = from; i < to; i++) addToLine(line, i, values[i], 1);
  return line;
}

/** Sums over a piece's residuals, which give their regression on the previous one. */
interface LinePiece extends Piece {
  present: number;
  previous: number;
  cross: number;
}

class Lines implements PieceFitter<LinePiece> {
  private readonly earlyMisfits: Float64Array;
  private readonly least: number;

  constructor(private readonly values: Float64Array) {
    this.earlyMisfits = new Float64Array(values.length + 1);
    this.least = ROUNDING * lineThrough(values, 0, values.length).valueSquares;
  }

  piece(from: number, to: number): LinePiece {
    const { values, earlyMisfits } = this;
    const [whole, late] = [new Line(), new Line()];
    for (let i = from; i < to; i++) {
      addToLine(whole, i, values[i], 1);
      earlyMisfits[i + 1] = misfitOf(whole);
    }
    const piece = { from, to, cut: from, gain: 0, present: 0, previous: 0, cross: 0 };
    for (let at = to - 1; at >= from + SHORTEST; at--) {
      addToLine(late, at, values[at], 1);
      const gain = earlyMisfits[to] - earlyMisfits[at] - misfitOf(late);
      if (late.count >= SHORTEST && gain > piece.gain) [piece.cut, piece.gain] = [at, gain];
    }
    for (let i = from + 1, last = values[from] - lineAt(whole, from); i < to; i++) {
      const residual = values[i] - lineAt(whole, i);
      piece.present += residual * residual;
      piece.previous += last * last;
      piece.cross += residual * last;
      last = residual;
    }
    return piece;
  }

  cost(pieces: readonly LinePiece[]): number {
    const { length } = this.values;
    const total = (key: 'present' | 'previous' | 'cross'): number => pieces.reduce((sum, piece) => sum + piece[key], 0);
    const rest = total('present') - (total('cross') ** 2 / total('previous') || 0);
    const variance = Math.max(rest, this.least) / (length - pieces.length);
    return (length / 2) * Math.log(variance) + pieces.length * slopePenalty(length);
  }
}
