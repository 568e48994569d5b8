import { describeDuration } from '../core/duration';
import type { DriftEvent } from '../core/events';
import type { ResultInfo } from './paths';
import type { Estimate } from './result';

export { describeDuration };

const NONE = '–';

/** Three figures, or all of the whole part. */
export function formatNumber(value: number | null | undefined, figures = 3): string {
  if (value === null || value === undefined || Number.isNaN(value)) return NONE;
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e15)) return value.toExponential(figures - 1).replace('-', '−');
  const rounded = String(size >= 10 ** figures ? Math.round(size) : Number(size.toPrecision(figures)));
  // Grouped by hand: the first use of Intl costs as much as a small run.
  return (value < 0 ? '−' : '') + rounded.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

export function formatShare(share: number | null | undefined): string {
  if (share === null || share === undefined || Number.isNaN(share)) return NONE;
  return `${formatNumber(100 * share, Math.abs(share) > 0.99 ? 3 : 2)}%`;
}

export function formatSteps(steps: number | null | undefined, stepMs?: number): string {
  if (steps === null || steps === undefined) return NONE;
  if (stepMs === undefined) return `${formatNumber(steps)} ${steps === 1 ? 'step' : 'steps'}`;
  return (steps < 0 ? '−' : '') + describeDuration(Math.abs(steps) * stepMs);
}

/** "1.32 ± 0.02". A share's interval may be lopsided, so it is shown without one. */
export function formatEstimate(
  estimate: Estimate | undefined,
  unit: ResultInfo['unit'] = 'number',
  stepMs?: number,
): string {
  if (!estimate?.n) return NONE;
  if (unit === 'share') return formatShare(estimate.mean);
  const half = (estimate.high! - estimate.low!) / 2;
  const timed = unit === 'steps' && stepMs !== undefined;
  const mean = timed ? formatSteps(estimate.mean, stepMs) : formatNumber(estimate.mean);
  if (half <= 1e-9 * Math.abs(estimate.mean!)) return mean;
  return `${mean} ± ${timed ? formatSteps(half, stepMs) : formatNumber(half, 2)}`;
}

export function countOf(count: number, thing: string): string {
  return `${formatNumber(count)} ${thing}${count === 1 ? '' : 's'}`;
}

/** "2014-02-25 07:15", in UTC. */
export function formatTime(iso: string): string {
  return iso.replace('T', ' ').replace(/(:00)?Z$/, '');
}

/** Two values, with enough figures to tell them apart. */
function fromTo(before: number, after: number): string {
  let figures = 3;
  while (figures < 15 && before !== after && formatNumber(before, figures) === formatNumber(after, figures)) figures++;
  return `from ${formatNumber(before, figures)} to ${formatNumber(after, figures)}`;
}

/** What happened, without its step or time. */
export function describeEvent(event: DriftEvent): string {
  switch (event.kind) {
    case 'alarm': {
      const { detector, metric, aspect, direction, before, after, changeTime, changeStep, moved = [] } = event;
      const what = aspect === 'level' ? metric : `the ${aspect} of ${metric}`;
      const since = changeTime === undefined ? `step ${formatNumber(changeStep)}` : formatTime(changeTime);
      const others = moved.length > 1 ? `; also moved: ${moved.slice(1).join(', ')}` : '';
      const who = detector === metric ? '' : `${detector}: `;
      return `${who}${what} ${direction === 'up' ? 'rose' : 'fell'} ${fromTo(before, after)}, since ${since}${others}`;
    }
    case 'breach':
      return `${event.guardrail}: ${event.metric} is ${formatNumber(event.value)}, ${event.value > event.limit ? 'over' : 'under'} its limit of ${formatNumber(event.limit)}`;
    case 'breach-ended':
      return `${event.guardrail}: ${event.metric} is back at ${formatNumber(event.value)}, within its limit of ${formatNumber(event.limit)}`;
    case 'fallback':
      return `Fallback began: ${event.reason}`;
    case 'restored':
      return `Primary restored: ${event.reason}`;
    case 'no-arm-permitted':
      return `Every arm is forbidden, so ${event.arm} serves`;
    case 'belief': {
      const where = event.segment === undefined ? '' : ` for ${event.segment}`;
      return `The policy believes that ${event.arm}${where} went ${fromTo(event.before, event.after)} at step ${formatNumber(event.changeStep)}`;
    }
  }
}
