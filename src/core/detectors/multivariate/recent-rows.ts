import type { Finding } from '../../events';
import type { DetectorContext, Sample } from '../detector';
import { signOf } from '../direction';
import { correlationEvidence, spreadEvidence } from './moves';
import type { Whitener } from './whitener';

const KEPT = 512;
/** A metric is named when its own evidence is that of 2.5 standard errors. */
const CLEAR = 2.5 ** 2 / 2;
/** Fewer rows than this cannot tell a new level from a wider spread. */
const FEW = 4;
/** This much of a baseline row is mixed into a span, or two equal values would prove that the spread is gone. */
const PRIOR = 0.25;

type Aspect = Finding['aspect'];

/** Moments of the last `count` rows, in the baseline's standard deviations from its mean. */
interface Span {
  count: number;
  sums: Float64Array;
  products: Float64Array;
  /** Sums of the whitener's scores, which for a still column are its departures. */
  departures: Float64Array;
}

/** Takes one way in which a span differs from the baseline; `other` is `column` unless it is a correlation. */
type Visit = (evidence: number, aspect: Aspect, column: number, other: number, now: number) => void;

/** The rows since the warm-up, up to a limit, from which a multivariate alarm says what moved and when. */
export class RecentRows {
  readonly state: { count: number; steps: Float64Array; rows: Float64Array };
  private readonly sign: number;

  /** `aspects` are those that the detector can see, the one that it is meant for first. */
  constructor(
    private readonly baseline: Whitener,
    private readonly context: DetectorContext,
    private readonly aspects: readonly Aspect[],
  ) {
    this.state = { count: 0, steps: new Float64Array(KEPT), rows: new Float64Array(KEPT * baseline.size) };
    this.sign = signOf(context.direction);
  }

  add({ step, values }: Sample): void {
    const { state } = this;
    const slot = state.count++ % KEPT;
    state.steps[slot] = step;
    for (let i = 0; i < values.length; i++) state.rows[slot * values.length + i] = values[i];
  }

  /** Dates the change where the evidence of the metrics that clearly moved is greatest, then names them. */
  explain(): Finding {
    const { size } = this.baseline;
    const { mean, sd, correlation } = this.baseline.state;
    const evidence = new Float64Array(size);
    let best = -Infinity;
    let length = 1;
    this.walkBack(Math.min(KEPT, this.state.count), (span) => {
      // Old changes are dated to within a 16th of their age, which saves most of the work.
      if (span.count >= 32 && span.count % (span.count >> 4) !== 0) return;
      // A correlation's evidence is counted under both of its metrics.
      const share = this.weigh(span, evidence).aspect === 'correlation' ? 0.5 : 1;
      // The alarm has only just come, so an old change is less likely than a recent one.
      let total = Math.min(CLEAR, Math.max(...evidence)) - Math.log(span.count);
      for (const own of evidence) total += share * Math.max(0, own - CLEAR);
      if (total > best) [best, length] = [total, span.count];
    });
    const span = this.walkBack(length);
    const { aspect, column, other, now } = this.weigh(span, evidence);
    const [before, after] = {
      level: [mean[column], mean[column] + now * this.unit(column)],
      spread: [sd[column], Math.sqrt(now) * this.unit(column)],
      correlation: [correlation[column * size + other], now],
    }[aspect];
    const clear = [...evidence.keys()].filter((i) => evidence[i] > CLEAR).sort((i, j) => evidence[j] - evidence[i]);
    return {
      direction: (this.sign || after - before) > 0 ? 'up' : 'down',
      changeStep: this.state.steps[(this.state.count - length) % KEPT],
      aspect,
      before,
      after,
      moved: [...new Set([column, other, ...clear])].map((i) => this.context.metrics[i]),
    };
  }

  private unit(column: number): number {
    const { sd, departureSd } = this.baseline.state;
    return sd[column] || departureSd[column] || 1;
  }

  private walkBack(length: number, each?: (span: Span) => void): Span {
    const { size } = this.baseline;
    const { mean } = this.baseline.state;
    const [sums, departures, scores] = [0, 0, 0].map(() => new Float64Array(size));
    const span = { count: 0, sums, departures, products: new Float64Array(size * size) };
    while (span.count < length) {
      const start = ((this.state.count - ++span.count) % KEPT) * size;
      const row = this.state.rows.subarray(start, start + size);
      this.baseline.take(row);
      for (let i = 0; i < size; i++) {
        scores[i] = (row[i] - mean[i]) / this.unit(i);
        sums[i] += scores[i];
        departures[i] += this.baseline.scores[i];
        for (let j = 0; j <= i; j++) span.products[j * size + i] += scores[i] * scores[j];
      }
      each?.(span);
    }
    return span;
  }

  /** Fills in each metric's strongest evidence, negative for a move the wrong way, and returns the strongest of all. */
  private weigh(span: Span, evidence: Float64Array): { aspect: Aspect; column: number; other: number; now: number } {
    let top = { evidence: -Infinity, aspect: this.aspects[0], column: 0, other: 0, now: 0 };
    evidence.fill(-Infinity);
    this.visitMoves(span, (own, aspect, column, other, now) => {
      evidence[column] = Math.max(evidence[column], own);
      evidence[other] = Math.max(evidence[other], own);
      if (own > top.evidence) top = { evidence: own, aspect, column, other, now };
    });
    return top;
  }

  private visitMoves({ count, sums, products, departures }: Span, visit: Visit): void {
    const { size } = this.baseline;
    const { sd, departureSd, correlation } = this.baseline.state;
    const facing = (change: number): number => (this.sign * change < 0 ? -1 : 1);
    const centred = this.aspects[0] === 'level' || count >= FEW;
    const freedom = centred ? count - 1 : count;
    const scatter = (i: number, j: number): number =>
      products[i * size + j] - (centred ? (sums[i] * sums[j]) / count : 0);
    const mixed = (i: number): number => Math.max(0, scatter(i, i)) + PRIOR;
    // A new spread in one of a tight pair loosens their correlation too, so only steady metrics are paired.
    const steady: number[] = [];
    for (let i = 0; i < size; i++) {
      if (centred) visit((facing(sums[i]) * sums[i] ** 2) / (2 * count), 'level', i, i, sums[i] / count);
      if (sd[i] > 0 && departureSd[i] > 0) {
        const gap = departures[i] / count;
        visit((facing(gap) * count * gap ** 2) / 2, 'level', i, i, gap * departureSd[i]);
      }
      if (!this.aspects.includes('spread') || freedom === 0) continue;
      const variance = (mixed(i) - PRIOR) / freedom;
      const ratio = Math.max(variance, mixed(i) / (freedom + PRIOR));
      if (sd[i] === 0 && ratio < 1) continue;
      visit(facing(ratio - 1) * freedom * spreadEvidence(ratio), 'spread', i, i, variance);
      if (count < FEW || this.baseline.isStill(i) || freedom * spreadEvidence(ratio) > CLEAR) continue;
      for (const j of steady) {
        const before = correlation[j * size + i];
        const now = (scatter(j, i) + PRIOR * before) / Math.sqrt(mixed(i) * mixed(j));
        visit(facing(now - before) * freedom * correlationEvidence(now, before), 'correlation', j, i, now);
      }
      steady.push(i);
    }
  }
}
