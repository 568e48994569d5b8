import { describeDuration } from '../core/duration';
import type { DriftEvent } from '../core/events';
import type { ResultInfo } from './paths';
import type { Budget, Estimate } from './result';

export { describeDuration };

const NONE = '–';

/** Three figures, or all of the whole part. */
export function formatNumber(value: number | null | undefined, figures = 3): string {
  if (value === null || value === undefined || Number.isNaN(value)) return NONE;
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e15)) return value.toExponential(figures - 1).replace('-', '−');
  const rounded = String(size >= 10 ** figures ? Math.round(size) : Number(size.toPrecision(figures)));
  return (value < 0 ? '−' : '') + grouped(rounded);
}

/** By hand, since the first use of Intl costs as much as a small run. */
function grouped(digits: string): string {
  return digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

export function formatShare(share: number | null | undefined): string {
  if (share === null || share === undefined || Number.isNaN(share)) return NONE;
  // A half goes to the even side, so that a share and the rest of it add up to 100%.
  const percent = Number((100 * share).toPrecision(12));
  if (percent > 10 && percent < 90 && percent % 1 === 0.5) return `${2 * Math.round(percent / 2)}%`;
  return `${formatNumber(100 * share, Math.abs(share) > 0.99 ? 3 : 2)}%`;
}

export function formatSteps(steps: number | null | undefined, stepMs?: number): string {
  if (steps === null || steps === undefined) return NONE;
  if (stepMs === undefined) return `${formatNumber(steps)} ${steps === 1 ? 'step' : 'steps'}`;
  if (steps === 0) return 'no time';
  return (steps < 0 ? '−' : '') + describeDuration(Math.abs(steps) * stepMs);
}

/** What a recovery of no steps reads as. */
export const AT_ONCE = 'at once';

/** A result in its own unit. A difference between two takes `formatDifference`. */
export function formatResult(estimate: Estimate | undefined, { path, unit }: ResultInfo, stepMs?: number): string {
  return path === 'recovery' && estimate?.mean === 0 ? AT_ONCE : formatEstimate(estimate, unit, stepMs);
}

/** "1.32 ± 0.02": both to the margin's first figure, or second if that is 1. A share's lopsided interval is left out. */
export function formatEstimate(
  estimate: Estimate | undefined,
  unit: ResultInfo['unit'] = 'number',
  stepMs?: number,
): string {
  if (!estimate?.n) return NONE;
  const mean = estimate.mean!;
  if (unit === 'share') return formatShare(mean);
  const half = (estimate.high! - estimate.low!) / 2;
  const exact = half <= 1e-9 * Math.abs(mean);
  if (unit === 'steps' && stepMs !== undefined)
    return formatSteps(mean, stepMs) + (exact ? '' : ` ± ${formatSteps(half, stepMs)}`);
  if (exact) return formatNumber(mean);
  const decimals = -Math.floor(Math.log10(half / 2));
  if (decimals > 7) return `${formatNumber(mean)} ± ${formatNumber(half, 2)}`;
  const fixed = (value: number): string => {
    const place = 10 ** Math.max(0, -decimals - 1);
    return grouped(
      decimals < 0 ? String(Math.round(Math.abs(value) / place) * place) : Math.abs(value).toFixed(decimals),
    );
  };
  return `${mean < 0 && /[1-9]/.test(fixed(mean)) ? '−' : ''}${fixed(mean)} ± ${fixed(half)}`;
}

/** The interval of a difference of shares is symmetric, so it can be shown. */
export function formatDifference(difference: Estimate, unit: ResultInfo['unit'], stepMs?: number): string {
  if (unit !== 'share') return formatEstimate(difference, unit, stepMs);
  const { mean, low, high, n } = difference;
  return `${formatEstimate({ mean: 100 * mean!, low: 100 * low!, high: 100 * high!, n })}%`;
}

export function countOf(count: number, thing: string): string {
  return `${formatNumber(count)} ${thing}${count === 1 ? '' : 's'}`;
}

/** "2014-02-25 07:15", in UTC. */
export function formatTime(iso: string): string {
  return iso.replace('T', ' ').replace(/(:00)?Z$/, '');
}

/** Two values, with enough figures to tell them apart. */
export function formatPair(before: number, after: number): [string, string] {
  let figures = 3;
  while (figures < 15 && before !== after && formatNumber(before, figures) === formatNumber(after, figures)) figures++;
  return [formatNumber(before, figures), formatNumber(after, figures)];
}

function fromTo(before: number, after: number): string {
  return `from ${formatPair(before, after).join(' to ')}`;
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

export function describeBudget(
  { falseAlarmEvery, method, simulatedSteps, historySteps, extrapolated }: Budget,
  stepMs?: number,
): string {
  const history = historySteps === undefined ? '' : `${countOf(historySteps, 'row')} of history`;
  const basis = {
    simulation: `${countOf(simulatedSteps, 'simulated step')}`,
    bootstrap: `a bootstrap of ${history}`,
    model: `a model of ${history}`,
  }[method];
  return `one false alarm in ${formatSteps(falseAlarmEvery, stepMs)}, calibrated on ${basis}${extrapolated ? ' and extrapolated' : ''}`;
}
