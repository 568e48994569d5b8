import { resultAt, resultInfo } from './paths';
import type { Estimate, VariantResult } from './result';

export type Standing = 'frontier' | 'tie' | 'dominated';

/** What to plot: a result against a swept parameter or another result. */
export interface SweepAxes {
  x: string;
  isParameter: boolean;
  y: string;
}

/** Undefined where nothing is better or worse: a result with no direction, or a sweep of the drift, which no one chooses. */
export function standingsOf(
  variants: readonly VariantResult[],
  axes: SweepAxes,
): Map<VariantResult, Standing> | undefined {
  const { x, y, isParameter } = axes;
  if (!resultInfo(y).better || (isParameter ? x.startsWith('drift.') : !resultInfo(x).better)) return undefined;
  // Against a parameter, the frontier is the best value on each line.
  const lines = new Map<string, VariantResult[]>();
  for (const variant of variants) {
    const line = isParameter ? lineOf(variant, x) : '';
    (lines.get(line) ?? lines.set(line, []).get(line)!).push(variant);
  }
  return new Map(
    [...lines.values()].flatMap((rivals) =>
      frontier(rivals, isParameter ? y : x, y).map((standing, i) => [rivals[i], standing] as const),
    ),
  );
}

export function sweptText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Points that differ only in the plotted parameter make one line. */
export function lineOf({ name, sweep }: VariantResult, parameter?: string): string {
  const others = parameter === undefined ? [] : Object.entries(sweep).filter(([path]) => path !== parameter);
  return [name, ...others.map(([path, value]) => `${path.split('.').at(-1)}=${sweptText(value)}`)].join(' ');
}

/**
 * Where each variant stands on two results. The frontier is those that no other beats on one and matches on the other.
 * A variant off it is a tie when none beats it by more than their intervals. A result with no better way counts as a cost.
 */
function frontier(variants: readonly VariantResult[], xPath: string, yPath: string): Standing[] {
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
