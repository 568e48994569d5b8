const UNIT_MS = { w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;
const PART = /(\d+(?:\.\d+)?) ?(ms|s|m|h|d|w)/g;

export const DURATION_PATTERN = new RegExp(`^(?:${PART.source} ?)+$`);
export const DAY_MS = UNIT_MS.d;

/** Milliseconds in "5m", "30d" or "1h30m"; undefined for other text. */
export function parseDuration(text: string): number | undefined {
  if (!DURATION_PATTERN.test(text)) return undefined;
  let total = 0;
  for (const [, amount, unit] of text.matchAll(PART)) total += Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
  return total;
}

/** A duration for people to read, to about two figures: "45 min", "3.2 h", "30 days". */
export function describeDuration(ms: number): string {
  const scaled = (unitMs: number, unit: string): string => {
    const amount = ms / unitMs;
    return `${(amount >= 10 ? Math.round(amount) : Number(amount.toPrecision(2))).toLocaleString('en-US')} ${unit}`;
  };
  if (ms >= 730 * DAY_MS) return scaled(365.25 * DAY_MS, 'years');
  if (ms >= 2 * DAY_MS) return scaled(DAY_MS, 'days');
  if (ms >= UNIT_MS.h) return scaled(UNIT_MS.h, 'h');
  if (ms >= UNIT_MS.m) return scaled(UNIT_MS.m, 'min');
  return scaled(UNIT_MS.s, 's');
}

/** Text that `parseDuration` reads back exactly: "90m", "14d". */
export function writeDuration(ms: number): string {
  const unit = (['d', 'h', 'm', 's'] as const).find((candidate) => ms % UNIT_MS[candidate] === 0) ?? 'ms';
  return `${ms / UNIT_MS[unit]}${unit}`;
}
