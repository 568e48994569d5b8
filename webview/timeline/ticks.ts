import { formatNumber } from '../../src/results/format';
import { utc } from '../words';
import type { Span } from './scale';

/** What the horizontal axis measures: UTC, or steps that may have a duration. */
export interface Clock {
  utc: boolean;
  stepMs?: number;
}

export interface Tick {
  value: number;
  label: string;
}

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const MONTH = 30.44 * DAY;
const STRIDES_MS = [
  ...[1, 5, 15, 30].flatMap((multiple) => [multiple * SECOND, multiple * MINUTE]),
  ...[1, 2, 3, 6, 12].map((multiple) => multiple * HOUR),
  ...[1, 2, 4, 7, 14].map((multiple) => multiple * DAY),
].sort((a, b) => a - b);
const DATE = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });
const MONTH_AND_YEAR = new Intl.DateTimeFormat('en-US', { month: 'short', year: 'numeric', timeZone: 'UTC' });
const MILLIONS = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

/** No more than about `most` round positions in `span`. */
export function ticksIn(span: Span, most: number, clock: Clock): Tick[] {
  const wanted = (span.max - span.min) / most;
  if (clock.utc) return utcTicks(span, wanted);
  if (clock.stepMs) return elapsedTicks(span, wanted * clock.stepMs, clock.stepMs);
  const stride = roundStride(Math.max(1, wanted));
  return multiples(span, stride).map((value) => ({
    value,
    label: stride >= 1e5 ? MILLIONS.format(value) : formatNumber(value),
  }));
}

/** Round values in a range of any size. */
export function valueTicks(range: Span, most: number): { value: number }[] {
  const stride = roundStride((range.max - range.min) / most);
  return stride > 0 ? multiples(range, stride).map((value) => ({ value })) : [];
}

function utcTicks(span: Span, wanted: number): Tick[] {
  const stride = wanted < SECOND / 2 ? roundStride(Math.max(1, wanted)) : STRIDES_MS.find((ms) => ms >= wanted);
  if (stride !== undefined) {
    return multiples(span, stride).map((value) => ({
      value,
      label: value % DAY === 0 ? DATE.format(value) : utc(value).split(' ')[1],
    }));
  }
  const months = [1, 2, 3, 6].find((n) => n * MONTH >= wanted) ?? 12 * roundStride(Math.max(1, wanted / (12 * MONTH)));
  const monthOf = (time: number): number =>
    (new Date(time).getUTCFullYear() - 1970) * 12 + new Date(time).getUTCMonth();
  // Counted from year 0, so that decades and centuries are the round ones.
  return multiples({ min: monthOf(span.min) + 1970 * 12, max: monthOf(span.max) + 1970 * 12 }, months)
    .map((month) => Date.UTC(1970, month - 1970 * 12))
    .filter((value) => value >= span.min)
    .map((value) => ({
      value,
      label: months < 12 ? MONTH_AND_YEAR.format(value) : String(new Date(value).getUTCFullYear()),
    }));
}

function elapsedTicks({ min, max }: Span, wanted: number, stepMs: number): Tick[] {
  const stride = STRIDES_MS.find((ms) => ms >= wanted) ?? DAY * roundStride(wanted / DAY);
  return multiples({ min: min * stepMs, max: max * stepMs }, stride).map((ms) => ({
    value: ms / stepMs,
    label: elapsed(ms),
  }));
}

/** The time since a simulation began, as a scenario would write it: "12d 6h". */
export function elapsed(ms: number): string {
  const parts = [
    `${Math.floor(ms / DAY)}d`,
    `${Math.floor((ms % DAY) / HOUR)}h`,
    `${Math.floor((ms % HOUR) / MINUTE)}m`,
    `${Math.floor((ms % MINUTE) / SECOND)}s`,
  ];
  return parts.filter((part) => !part.startsWith('0')).join(' ') || '0';
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least `wanted`. */
function roundStride(wanted: number): number {
  const power = 10 ** Math.floor(Math.log10(wanted));
  return power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
}

function multiples({ min, max }: Span, stride: number): number[] {
  const first = Math.ceil(min / stride);
  return Array.from({ length: Math.floor(max / stride) - first + 1 }, (_, i) => (first + i) * stride);
}

/** Steps `from` up to `to` (excluded), which lie at `x`, in words. */
export function describePlace({ x, from, to }: { x: number; from: number; to: number }, clock: Clock): string {
  if (from === to) return 'No data';
  const [noun, one] = [clock.utc ? 'row' : 'step', to - from === 1];
  const steps = one ? `${noun} ${formatNumber(from)}` : `${noun}s ${formatNumber(from)}–${formatNumber(to - 1)}`;
  if (clock.utc) return `${utc(one ? x : Math.round(x / SECOND) * SECOND)} · ${steps}`;
  return clock.stepMs ? `${elapsed(from * clock.stepMs)} · ${steps}` : steps;
}

export function describeSpan({ min, max }: Span, clock: Clock): string {
  const unit = max - min > HOUR ? MINUTE : SECOND;
  if (clock.utc) return `${utc(Math.floor(min / unit) * unit)} to ${utc(Math.floor(max / unit) * unit)} UTC`;
  return `steps ${formatNumber(Math.ceil(min))} to ${formatNumber(Math.floor(max))}`;
}
