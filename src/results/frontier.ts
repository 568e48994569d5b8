import { resultAt, resultInfo } from './paths';
import type { Estimate, VariantResult } from './result';

export type Standing = 'frontier' | 'tie' | 'dominated';

/**
 * Where each variant stands on two results. The frontier is those that no other beats on one and matches on the other.
 * A variant off it is a tie when none beats it by more than their intervals. A result with no better way counts as a cost.
 */
export function frontier(variants: readonly VariantResult[], xPath: string, yPath: string): Standing[] {
  const costs = variants.map((variant) =>
    [xPath, yPath].map((path) => asCost(resultAt(variant, path), resultInfo(path).better === 'higher')),
  );
  const known = costs.filter((point) => point.every(({ mean }) => !Number.isNaN(mean)));
  return costs.map((point) => {
    if (!known.includes(point)) return 'dominated';
    const beaters = known.filter(
      (other) =>
        other.every(({ mean }, i) => mean <= point[i].mean) && other.some(({ mean }, i) => mean < point[i].mean),
    );
    if (beaters.length === 0) return 'frontier';
    const clearly = (other: typeof point): boolean =>
      other.some(({ mean, half }, i) => point[i].mean - mean > Math.hypot(half, point[i].half));
    return beaters.some(clearly) ? 'dominated' : 'tie';
  });
}

function asCost(estimate: Estimate | undefined, flip: boolean): { mean: number; half: number } {
  if (!estimate?.n) return { mean: NaN, half: NaN };
  return { mean: flip ? -estimate.mean! : estimate.mean!, half: (estimate.high! - estimate.low!) / 2 };
}
