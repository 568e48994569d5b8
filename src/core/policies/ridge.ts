import * as z from 'zod';
import { addToScale, discountMoments, noRewardScale, type RewardScale } from './moments';
import type { Feedback, Policy, PolicyContext, Request } from './policy';

export const interceptParam = z
  .boolean()
  .default(true)
  .describe('Learn a base level for each arm as well as the effect of features. With no features there always is one.');

/** Under this factor a discount would lose more to rounding than it keeps. */
const FORGOTTEN = 1e-9;

/**
 * The base of policies that fit a ridge regression per arm, with penalty 1. An intercept shrinks toward the mean of
 * all rewards rather than 0, so that adding a constant to every reward changes no choice.
 */
export abstract class RidgePolicy implements Policy {
  /** Per arm: the coefficients, and the lower triangle of the inverse Gram matrix, row by row. */
  readonly state: { theta: Float64Array; inverse: Float64Array; scale: RewardScale };
  /** Per allowed arm, from `predict`: the expected reward, and its variance in units of one reward's. */
  protected readonly expected: Float64Array;
  protected readonly uncertainty: Float64Array;
  /** 1 with an intercept, which comes first, and otherwise 0. */
  private readonly intercept: number;
  private readonly size: number;
  private readonly cells: number;
  private readonly x: Float64Array;
  private readonly gain: Float64Array;

  constructor(intercept: boolean, { arms, features }: PolicyContext) {
    this.intercept = intercept || features === 0 ? 1 : 0;
    this.size = features + this.intercept;
    this.cells = (this.size * (this.size + 1)) / 2;
    this.state = {
      theta: new Float64Array(arms.length * this.size),
      inverse: new Float64Array(arms.length * this.cells),
      scale: noRewardScale(),
    };
    this.expected = new Float64Array(arms.length);
    this.uncertainty = new Float64Array(arms.length);
    this.x = new Float64Array(this.size);
    this.gain = new Float64Array(this.size);
    this.clear();
  }

  abstract choose(request: Request): number;

  learn(feedback: Feedback): void {
    this.load(feedback.features);
    this.fit(feedback.arm, feedback.count, feedback.sum);
    addToScale(this.state.scale, feedback);
  }

  discount(factor: number): void {
    const { theta, inverse, scale } = this.state;
    discountMoments(scale, factor);
    if (factor < FORGOTTEN) return this.clear();
    for (let cell = 0; cell < inverse.length; cell++) inverse[cell] /= factor;
    // That discounted the penalty too. Rewards of 0 along each axis put it back.
    for (let axis = 0; axis < this.size; axis++) {
      this.x.fill(0)[axis] = 1;
      for (let arm = 0; arm * this.size < theta.length; arm++) this.fit(arm, 1 - factor, 0);
    }
  }

  protected predict({ features, allowed }: Request): void {
    const { x, size, cells, expected, uncertainty } = this;
    const { theta, inverse, scale } = this.state;
    // Moving the intercept's prior from 0 to m moves the coefficients by m times the inverse's first column.
    const prior = this.intercept * scale.mean;
    this.load(features);
    for (let arm = 0; arm < allowed.length; arm++) {
      if (!allowed[arm]) continue;
      let mean = 0;
      let variance = 0;
      for (let i = 0, row = arm * cells; i < size; row += ++i) {
        const xi = x[i];
        // Segment indicators are mostly zero.
        if (xi === 0) continue;
        let across = 0;
        for (let j = 0; j < i; j++) across += inverse[row + j] * x[j];
        variance += xi * (2 * across + inverse[row + i] * xi);
        mean += xi * (theta[arm * size + i] + prior * inverse[row]);
      }
      expected[arm] = mean;
      uncertainty[arm] = variance > 0 ? variance : 0;
    }
  }

  private load(features: Float64Array): void {
    const { x, intercept } = this;
    x[0] = 1;
    for (let i = 0; i < features.length; i++) x[intercept + i] = features[i];
  }

  /** Adds `count` rewards at `x` by the Sherman–Morrison formula. */
  private fit(arm: number, count: number, sum: number): void {
    const { x, gain, size } = this;
    const { theta, inverse } = this.state;
    for (let i = 0, cell = arm * this.cells; i < size; i++) {
      const xi = x[i];
      let total = 0;
      for (let j = 0; j < i; j++, cell++) {
        total += inverse[cell] * x[j];
        gain[j] += inverse[cell] * xi;
      }
      gain[i] = total + inverse[cell++] * xi;
    }
    let mean = 0;
    let variance = 0;
    for (let i = 0; i < size; i++) {
      mean += theta[arm * size + i] * x[i];
      variance += gain[i] * x[i];
    }
    const damping = 1 / (1 + count * variance);
    for (let i = 0, cell = arm * this.cells; i < size; i++) {
      const share = gain[i] * damping;
      theta[arm * size + i] += share * (sum - count * mean);
      for (let j = 0; j <= i; j++) inverse[cell++] -= count * share * gain[j];
    }
  }

  private clear(): void {
    const { theta, inverse } = this.state;
    theta.fill(0);
    inverse.fill(0);
    for (let base = 0; base < inverse.length; base += this.cells) {
      for (let i = 0; i < this.size; i++) inverse[base + (i * (i + 3)) / 2] = 1;
    }
  }
}
