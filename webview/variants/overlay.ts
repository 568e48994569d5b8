import { formatNumber } from '../../src/results/format';
import type { RunView } from '../../src/results/series';
import { MAX_SERIES, seriesColor } from '../charts/palette';
import { seriesOf, type Lane, type Line } from '../timeline/lanes';

export interface Entry {
  label: string;
  view: RunView;
  variant: number;
}

/** The main metric of several variants or runs on one chart; undefined when fewer than two have it. */
export function overlayOf(entries: Entry[], by: string): Lane | undefined {
  const metrics = entries.map(({ view, variant }) => {
    const source = view.curves[variant] ?? view.traces[variant];
    return source
      ? seriesOf(source).filter(({ role, name }) => role === 'metric' || (role === 'truth' && name === 'expected'))
      : [];
  });
  const isBandit = entries[0].view.result.variants[entries[0].variant].source === 'environment';
  // A bandit's expected reward is its reward without the luck of each step, which would blur one line into the next.
  const main = metrics[0].find(({ role }) => role === 'truth' && isBandit) ?? metrics[0][0];
  const lines = entries.flatMap(({ label }, index): Line[] => {
    const values = metrics[index].find(({ name, role }) => name === main?.name && role === main.role)?.values;
    // Steps and clock times cannot share an axis.
    if (!values || !values.axis.time !== !main.values.axis.time) return [];
    return [{ label, values, color: seriesColor(index), style: values.spread === 'interval' ? 'band' : 'plain' }];
  });
  // Variants that differ only in their detectors see the same data, and would hide one another.
  const first = lines[0]?.values.mean;
  if (lines.every(({ values: { mean } }) => mean.every((value, i) => Object.is(value, first[i])))) return undefined;
  return { id: 'overlay', title: `${isBandit ? 'Expected reward' : main.name} by ${by}`, lines };
}

/** As many variants as can be told apart, spread evenly over the run and with the chosen one among them. */
export function variantOverlay(view: RunView, chosen: number): Lane | undefined {
  const { variants } = view.result;
  const drawable = variants.map((_, index) => index).filter((index) => view.curves[index] ?? view.traces[index]);
  if (drawable.length < 2) return undefined;
  const size = Math.min(MAX_SERIES, drawable.length);
  const spread = Array.from({ length: size }, (_, i) => drawable[Math.round((i * (drawable.length - 1)) / (size - 1))]);
  if (drawable.includes(chosen) && !spread.includes(chosen))
    spread[spread.findIndex((index) => index > chosen)] = chosen;
  const lane = overlayOf(
    spread.map((variant) => ({ label: variants[variant].label, view, variant })),
    'variant',
  );
  return lane && size < variants.length ? { ...lane, note: `${size} of ${formatNumber(variants.length)}` } : lane;
}
