import type { Finding } from '../../events';
import type { Direction, Sample } from '../detector';
import { clipCount, Exposure, type CountProfile } from './count-profile';
import { summarise, type Memory } from './memory';
import { clamp, median } from './sample-statistics';
import { Tracker } from './tracker';

const OPPOSITE = { up: 'down', down: 'up', both: 'both' } as const;

/** Tests counts against their exposure by the Poisson likelihood ratio, scaled to their spread, or by the Bernoulli. */
export class CountTracker extends Tracker {
  private readonly exposure: Exposure;

  constructor(
    memory: Memory,
    private readonly profile: CountProfile,
    direction: Direction,
    warmup: number,
  ) {
    super(memory, profile.ceiling === undefined ? direction : OPPOSITE[direction], profile.wander, warmup);
    this.exposure = new Exposure(profile);
  }

  protected override finding(): Finding {
    const finding = super.finding();
    return this.profile.ceiling === undefined ? finding : { ...finding, direction: OPPOSITE[finding.direction] };
  }

  protected record({ value, weight, step, slip }: Sample, slot: number): boolean {
    const { memory, exposure } = this;
    const { ceiling, binary } = this.profile;
    const factor = exposure.factorAt(step + slip);
    const rate = (ceiling === undefined ? value : ceiling - value) / factor;
    memory.values[slot] = ceiling === undefined ? rate : ceiling - rate;
    memory.inputs[slot] = clamp(rate, 0, binary ? 1 : Infinity);
    memory.weights[slot] = exposure.effective(weight * factor);
    return true;
  }

  protected fit(): void {
    const { memory, profile } = this;
    const { inputs, weights, count } = memory;
    memory.dispersion = profile.dispersion;
    memory.centre = summarise(memory, inputs, 0, count).mean;
    if (profile.binary) return;
    memory.centre = median(count, (i) => inputs[i]) || memory.centre;
    // Where exposures differ widely, a stretch of busy rows can seem steadier than the counts of a quiet one can be.
    const least = profile.rate ? Math.min(1, profile.dispersion) : 1e-3 * profile.dispersion;
    for (let round = 0; round < 4; round++) {
      let exposure = 0;
      let total = 0;
      let squares = 0;
      for (let i = 0; i < count; i++) {
        const expected = memory.centre * weights[i];
        const kept = clipCount(inputs[i] * weights[i], expected, memory.dispersion);
        exposure += weights[i];
        total += kept;
        squares += (kept - expected) ** 2;
      }
      memory.centre = total / exposure;
      if (round === 0 || total === 0) continue;
      // The profile rests on more data, so the stretch's own spread replaces it only where the two clearly differ.
      const own = Math.max(squares / total, least);
      const error = Math.sqrt(2 / count + profile.dispersion / total);
      const margin = own > profile.dispersion ? 2.5 * error : 6 * error;
      memory.dispersion = Math.abs(Math.log(own / profile.dispersion)) > margin ? own : profile.dispersion;
    }
  }

  protected add(slot: number): void {
    const { memory } = this;
    const weight = memory.weights[slot];
    const count = memory.inputs[slot] * weight;
    const kept = this.profile.binary ? count : clipCount(count, memory.centre * weight, memory.dispersion);
    memory.extreme = kept !== count;
    const expected = memory.centre * weight;
    const variance = memory.dispersion * (this.profile.binary ? expected * (1 - expected) : expected);
    // The second term keeps a single rare event from scoring high.
    this.stir((kept - expected) / Math.sqrt(variance + memory.dispersion ** 2 / 4));
    this.level.add(kept / weight, weight, memory.steps[slot]);
  }

  protected search(): number {
    return this.levelEvidence(this.profile.binary ? 'bernoulli' : 'poisson', this.memory.dispersion);
  }
}
