import type { Environment } from '../environments/environment';
import type { Guard } from '../guardrails/guard';

/** Works out which arms may be served, and the best that they offer. */
export class Gate {
  /** The best expected reward of an impression: of any available arm, of those not ruled out, and of those allowed now. */
  readonly best = { available: 0, attainable: 0, allowed: 0 };
  private readonly standing: readonly Guard[];
  private readonly passing: readonly Guard[];
  private readonly masking: boolean;
  /** By segment. */
  private readonly bestAvailable: Float64Array;
  private anyAvailable = true;

  constructor(
    private readonly environment: Environment,
    masks: readonly Guard[],
    private readonly allowed: Uint8Array,
    private readonly safeArm: number,
  ) {
    this.standing = masks.filter(({ passing }) => !passing);
    this.passing = masks.filter(({ passing }) => passing);
    this.masking = masks.length > 0;
    this.bestAvailable = new Float64Array(environment.expected.length / allowed.length);
  }

  retune(): void {
    this.openAvailable();
    this.anyAvailable = this.allowed.includes(1);
    if (!this.anyAvailable) this.allowed[this.safeArm] = 1;
    for (let segment = 0; segment < this.bestAvailable.length; segment++)
      this.bestAvailable[segment] = this.bestOf(segment);
  }

  /** Sets `allowed` and `best` for a visitor. Returns false when no arm was left, so that the safe arm must serve. */
  admit(segment: number): boolean {
    const { best } = this;
    best.available = best.attainable = best.allowed = this.bestAvailable[segment];
    return this.masking ? this.applyMasks(segment) : this.anyAvailable;
  }

  private applyMasks(segment: number): boolean {
    const { allowed, best, standing, passing } = this;
    this.openAvailable();
    for (let g = 0; g < standing.length; g++) standing[g].forbid(allowed);
    best.attainable = this.bestOf(segment);
    for (let g = 0; g < passing.length; g++) passing[g].forbid(allowed);
    best.allowed = this.bestOf(segment);
    if (best.allowed > -Infinity) return true;
    // An arm that has been taken away cannot serve, however safe it was.
    const { available } = this.environment;
    allowed[available?.[this.safeArm] === 0 && this.anyAvailable ? available.indexOf(1) : this.safeArm] = 1;
    best.allowed = this.bestOf(segment);
    if (best.attainable === -Infinity) best.attainable = best.allowed;
    return false;
  }

  private openAvailable(): void {
    const { allowed } = this;
    const { available } = this.environment;
    for (let arm = 0; arm < allowed.length; arm++) allowed[arm] = available === undefined ? 1 : available[arm];
  }

  private bestOf(segment: number): number {
    const { allowed } = this;
    const { expected } = this.environment;
    let best = -Infinity;
    for (let arm = 0, cell = segment * allowed.length; arm < allowed.length; arm++, cell++) {
      if (allowed[arm] === 1 && expected[cell] > best) best = expected[cell];
    }
    return best;
  }
}
