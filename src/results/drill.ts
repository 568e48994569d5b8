import { formatShare, formatSteps } from './format';
import type { VariantResult } from './result';
import { leadingDetector } from './verdict';

/** One size of change in a drill. */
export interface DrillPoint {
  variant: VariantResult;
  /** As a share of the level before: −0.1 is a 10% drop. */
  change: number;
  /** The steps within which 9 in 10 were caught. Null where more were missed, or chance would do as well. */
  within: number | null;
}

/** A sweep over how much a drift scales something, which asks how small a change can be caught, and how soon. */
export interface Drill {
  path: string;
  /** The smallest change first. */
  points: DrillPoint[];
}

const FEWEST_REPLICATES = 10;

export function drillOf(variants: readonly VariantResult[]): Drill | undefined {
  const path = Object.keys(variants[0]?.sweep ?? {}).find((swept) => /^drift\.[^.]+\.scale\./.test(swept));
  if (path === undefined) return undefined;
  const points = variants.flatMap((variant): DrillPoint[] => {
    const [factor, detector] = [variant.sweep[path], leadingDetector(variant)?.[1]];
    if (typeof factor !== 'number' || factor === 1 || !detector || detector.missed.n < FEWEST_REPLICATES) return [];
    return [
      { variant, change: factor - 1, within: detector.chance?.verdict === 'no-better' ? null : detector.delay90 },
    ];
  });
  points.sort((a, b) => Math.abs(a.change) - Math.abs(b.change));
  return points.length > 1 ? { path, points } : undefined;
}

export function describeChange(change: number): string {
  return `a ${change < 0 ? 'drop' : 'rise'} of ${formatShare(Math.abs(change))}`;
}

/** The smallest, a middling and the largest change that are caught, where their size is all that differs. */
export function drillVerdict(variants: readonly VariantResult[]): string | undefined {
  const points = drillOf(variants)?.points;
  if (!points || new Set(points.map(({ change }) => change)).size < points.length) return undefined;
  const caught = points.filter(({ within }) => within !== null);
  if (caught.length === 0) return 'None of these changes is caught 9 times in 10.';
  const [first, ...others] = new Set([caught[0], caught[caught.length >> 1], caught.at(-1)!]);
  const time = ({ within, variant }: DrillPoint): string => `within ${formatSteps(within, variant.stepMs)}`;
  const rest = others.map((point) => `, ${describeChange(point.change)} ${time(point)}`).join('');
  const missed = points.findLast(({ within }) => within === null);
  const limit = missed ? ` Not so ${describeChange(missed.change)}.` : '';
  return `9 times in 10, ${describeChange(first.change)} is caught ${time(first)}${rest}.${limit}`;
}
