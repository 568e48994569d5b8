const MARKS = 64;
const FIRST_STRIDE = 128;

/** Running totals of a stretch at even marks, which give the levels around a change too old for its values to be kept. */
export class Totals {
  readonly weights = new Float64Array(MARKS + 1);
  readonly sums = new Float64Array(MARKS + 1);
  /** The observations between marks. It doubles when they run out. */
  stride = FIRST_STRIDE;
  count = 0;
  weight = 0;
  sum = 0;
}

export function clearTotals(totals: Totals): void {
  totals.stride = FIRST_STRIDE;
  totals.count = totals.weight = totals.sum = 0;
}

export function addToTotals(totals: Totals, value: number, weight: number): void {
  totals.weight += weight;
  totals.sum += weight * value;
  if ((++totals.count & (totals.stride - 1)) === 0) mark(totals);
}

/** The means on either side of observation `start`, without the observations between the two marks around it. */
export function meansAround(totals: Totals, start: number): { before: number; after: number } {
  const { weights, sums, stride, count, weight, sum } = totals;
  const early = Math.max(1, Math.floor(start / stride));
  const late = Math.min(Math.ceil(start / stride), Math.floor((count - 1) / stride));
  return { before: sums[early] / weights[early], after: (sum - sums[late]) / (weight - weights[late]) };
}

function mark(totals: Totals): void {
  const { weights, sums } = totals;
  const at = totals.count / totals.stride;
  weights[at] = totals.weight;
  sums[at] = totals.sum;
  if (at < MARKS) return;
  for (let i = 1; i <= MARKS / 2; i++) [weights[i], sums[i]] = [weights[2 * i], sums[2 * i]];
  totals.stride *= 2;
}
