import type { Scorecard } from './scorecard';

/** Count, mean and sum of squared deviations over replicates, for each bucket and chart column in turn. Plain data. */
export type CurveMoments = Float64Array;
export const [COUNT, MEAN, SQUARES, MOMENTS] = [0, 1, 2, 3];

/** Adds one replicate's bucket means to the moments, from the growth of its running totals. */
export class CurveReader {
  private readonly totals: Float64Array;
  private readonly gaps: Float64Array;
  private readonly served: Float64Array;
  private impressions = 0;
  private step = 0;
  private at = 0;

  constructor(
    private readonly card: Scorecard,
    private readonly moments: CurveMoments,
  ) {
    this.totals = new Float64Array(card.totals.length);
    this.gaps = new Float64Array(card.totals.length);
    this.served = new Float64Array(card.simulation.experiment.layout.arms.length);
  }

  closeBucket(): void {
    const { card, totals, gaps, served } = this;
    const { step, bandit } = card.simulation;
    for (let column = 0; column < totals.length; column++) {
      this.add((card.totals[column] - totals[column]) / (step - this.step - (card.gaps[column] - gaps[column])));
      totals[column] = card.totals[column];
      gaps[column] = card.gaps[column];
    }
    this.step = step;
    if (bandit === undefined) return;
    for (let arm = 0; arm < served.length; arm++) {
      this.add((bandit.state.served[arm] - served[arm]) / (bandit.state.impressions - this.impressions));
      served[arm] = bandit.state.served[arm];
    }
    this.impressions = bandit.state.impressions;
  }

  private add(value: number): void {
    const { moments, at } = this;
    this.at += MOMENTS;
    if (Number.isNaN(value)) return;
    const deviation = value - moments[at + MEAN];
    moments[at + MEAN] += deviation / ++moments[at + COUNT];
    moments[at + SQUARES] += deviation * (value - moments[at + MEAN]);
  }
}

/** Chan, Golub and LeVeque's rule for pooling two sets of moments. */
export function mergeMoments(into: CurveMoments, more: CurveMoments): void {
  for (let at = 0; at < into.length; at += MOMENTS) {
    if (more[at + COUNT] === 0) continue;
    const share = more[at + COUNT] / (into[at + COUNT] + more[at + COUNT]);
    const gap = more[at + MEAN] - into[at + MEAN];
    into[at + SQUARES] += more[at + SQUARES] + gap * gap * into[at + COUNT] * share;
    into[at + MEAN] += gap * share;
    into[at + COUNT] += more[at + COUNT];
  }
}
