import type { Finding } from '../events';

/** Room for 8,191 values at first, since a run makes a trail for each replicate and most are short. */
const FIRST_LEVELS = 14;
const ALL_LEVELS = 33;
const SLOTS = 32;
/** A mark holds the weight and the sum of the values before it, and the step of the value after it. */
const FIELDS = 3;

/** Where the mark after `position` values lives. Its level is the place of the position's lowest set bit. */
function slotOf(position: number): number {
  const level = 32 - Math.clz32(position & -position);
  return (level * SLOTS + ((position >>> level) & (SLOTS - 1))) * FIELDS;
}

/**
 * Running totals of one series, with marks into its past that thin out with age: one at each of the last 64 values,
 * then gaps of at most a 32nd of the age. One write per value thus lets an alarm date a change of any age.
 */
export class Trail {
  /** Sums are of value − `origin`, the first value, so that a large offset costs no precision. */
  readonly state = { count: 0, origin: 0, weight: 0, sum: 0, marks: new Float64Array(FIRST_LEVELS * SLOTS * FIELDS) };

  add(step: number, value: number, weight: number): void {
    const { state } = this;
    const { count } = state;
    if (count === 0) state.origin = value;
    const slot = slotOf(count);
    const marks = slot < state.marks.length ? state.marks : this.grow();
    marks[slot] = state.weight;
    marks[slot + 1] = state.sum;
    marks[slot + 2] = step;
    state.count = count + 1;
    state.weight += weight;
    state.sum += weight * (value - state.origin);
  }

  /** An exposure as a multiple of the mean exposure so far. */
  relative(weight: number): number {
    return (weight * this.state.count) / this.state.weight;
  }

  weightBefore(position: number): number {
    return this.state.marks[slotOf(position)];
  }

  sumBefore(position: number): number {
    return this.state.marks[slotOf(position) + 1];
  }

  /** The likeliest single step of the mean in this direction (Hinkley 1970), from `knownMean` if there is one. */
  explain(direction: Finding['direction'], knownMean?: number): Finding {
    const { count, origin, weight, sum, marks } = this.state;
    const mean = origin + sum / weight;
    const finding: Finding = {
      direction,
      changeStep: marks[slotOf(0) + 2],
      aspect: 'level',
      before: mean,
      after: mean,
    };
    const sign = direction === 'up' ? 1 : -1;
    const earliest = knownMean === undefined ? 1 : 0;
    let best = -Infinity;
    for (let position = count - 1, stride = 1; position >= earliest; position -= position % stride || stride) {
      const slot = slotOf(position);
      const recent = weight - marks[slot];
      const before = knownMean === undefined ? marks[slot + 1] / marks[slot] : knownMean - origin;
      const after = (sum - marks[slot + 1]) / recent;
      const score = sign * (after - before) * Math.sqrt(recent * (knownMean === undefined ? marks[slot] / weight : 1));
      if (score > best) {
        best = score;
        finding.changeStep = marks[slot + 2];
        finding.before = knownMean ?? origin + before;
        finding.after = origin + after;
      }
      if (count - position + stride > 2 * SLOTS * stride) stride *= 2;
    }
    return finding;
  }

  private grow(): Float64Array {
    const marks = new Float64Array(ALL_LEVELS * SLOTS * FIELDS);
    marks.set(this.state.marks);
    return (this.state.marks = marks);
  }
}
