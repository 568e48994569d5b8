import type { VNode } from 'preact';
import { excludesZero } from '../../src/results/estimate';
import { formatEstimate, formatResult } from '../../src/results/format';
import { resultAt, type ResultInfo } from '../../src/results/paths';
import type { Estimate, VariantResult } from '../../src/results/result';

/** A result's name, with its unit where its figures carry none. */
export function resultTitle({ label, unit }: ResultInfo, stepMs?: number): string {
  return unit === 'steps' && stepMs === undefined ? `${label} (steps)` : label;
}

export function formatIn({ unit }: ResultInfo, value: number, stepMs?: number): string {
  return formatEstimate({ mean: value, low: value, high: value, n: 1 }, unit, stepMs);
}

interface ChangeProps {
  info: ResultInfo;
  change: Estimate;
  stepMs?: number;
  /** Whether it is more than luck would give. */
  clear: boolean;
}

/** A difference, marked as better or worse by a sign as well as a colour. */
export function Change({ info, change, stepMs, clear }: ChangeProps): VNode {
  const [mean, half] = [change.mean!, (change.high! - change.low!) / 2];
  if (mean === 0 && half === 0) return <span>same</span>;
  const margin = info.unit === 'share' && half > 0 ? ` ± ${formatIn(info, half)}` : '';
  // A line may break only before the margin.
  const text = `${mean > 0 ? '+' : ''}${formatEstimate(change, info.unit, stepMs)}${margin}`.replace(
    /(?<=[±\d]) (?!±)/g,
    '\u00a0',
  );
  if (!clear) return <span>≈&nbsp;{text}</span>;
  if (!info.better) return <span>{text}</span>;
  const better = mean > 0 === (info.better === 'higher');
  return (
    <span class={better ? 'good' : 'bad'}>
      <span role="img" aria-label={better ? 'better' : 'worse'}>
        {better ? '✓' : '✕'}
      </span>
      &nbsp;
      {text}
    </span>
  );
}

/** None along a sweep of the drift alone: no one chooses that, so no point of it is better than another. */
export function differencesOf({ name, sweep, differences }: VariantResult): VariantResult['differences'] {
  const swept = Object.keys(sweep);
  const ofDrift = name === 'base' && swept.length > 0 && swept.every((path) => path.startsWith('drift.'));
  return ofDrift ? undefined : differences;
}

/** A variant's result, over its paired difference or, where it has none, its margin. */
export function Cell({ variant, info }: { variant: VariantResult; info: ResultInfo }): VNode {
  const [differences, { stepMs }] = [differencesOf(variant), variant];
  const whole = formatResult(resultAt(variant, info.path), info, stepMs);
  const [mean, margin] = whole.split(/ (?=±)/);
  const change = differences?.results[info.path];
  const difference = (by: Estimate): VNode => (
    <Change info={info} change={by} stepMs={stepMs} clear={by.n === 1 || excludesZero(by)} />
  );
  // A detector that rings all the time looks quick and never misses, which is no gain.
  const byChance = Object.entries(variant.detectors).some(
    ([name, { chance }]) =>
      chance?.verdict === 'no-better' && ['delay', 'missed'].some((key) => info.path === `detectors.${name}.${key}`),
  );
  return (
    <td title={change?.n ? `${whole}; difference from ${differences!.against}` : whole}>
      {mean}
      <small>
        {byChance ? (
          <span class="bad">no better than chance</span>
        ) : change?.n ? (
          difference(change)
        ) : (
          margin?.replaceAll(' ', '\u00a0')
        )}
      </small>
    </td>
  );
}
