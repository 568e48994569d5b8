import type { Curves, Trace } from '../../src/results/series';
import { MAX_SERIES, seriesColor, type ColorName } from '../charts/palette';
import type { Values } from './points';

export interface Line {
  label: string;
  color: ColorName;
  values: Values;
  /** `band` adds the interval or the extremes; `peak` follows the highest value of each point. */
  style: 'plain' | 'band' | 'peak' | 'dashed' | 'stacked';
}

/** One chart on the shared axis. */
export interface Lane {
  id: string;
  title: string;
  note?: string;
  lines: Line[];
  percent?: boolean;
  limits?: { name: 'threshold' | 'limit'; values: number[] };
  /** The alarms to mark: all, one detector's, or those on some metrics. */
  alarms?: { detector?: string; metrics?: string[] };
  showsFallback?: boolean;
  minor?: boolean;
}

export type Series = Omit<Trace['series'][number], 'mean' | 'min' | 'max'> & { values: Values };

/** The columns of one replicate, or the means over all of them. */
export function seriesOf(axis: Trace | Curves): Series[] {
  return axis.series.map((column) => ({
    ...column,
    values:
      'low' in column
        ? { axis, mean: column.mean, low: column.low, high: column.high, spread: 'interval' }
        : { axis, mean: column.mean, low: column.min, high: column.max, spread: 'extremes' },
  }));
}

/** How a simulated bandit's other metrics are grouped and named, in the order in which they are shown. */
const BANDIT_CHARTS: { title: string; labels: Record<string, string>; percent?: boolean }[] = [
  // CVR is often a tenth of CTR, and would look flat on the same scale.
  { title: 'CTR', labels: { ctr: 'CTR' }, percent: true },
  { title: 'CVR', labels: { cvr: 'CVR' }, percent: true },
  { title: 'Delta-Rank', labels: { deltaRank: 'Delta-Rank' } },
  { title: 'GMV and CM2', labels: { gmv: 'GMV', cm2: 'CM2' } },
  { title: 'Latency (ms)', labels: { latencyMs: 'latency' } },
];

export interface LaneSources {
  /** The means over replicates, or the chosen replicate. */
  shown: Series[];
  /** The chosen replicate, which alone has the detectors' evidence. */
  replicate: Series[];
  /** Names that replicate where the other charts show means. */
  replicateNote?: string;
  /** The metrics that each detector watches, where known. */
  watched: Map<string, string[]>;
  /** Metrics on which there was an alarm. */
  alarmed: Set<string>;
}

/** The charts of a run, the most telling first. */
export function lanesOf(sources: LaneSources): Lane[] {
  const { shown, replicate, replicateNote } = sources;
  const evidence = replicate
    .filter(({ role }) => role === 'evidence')
    .map((series) => evidenceLane(series, replicateNote));
  const guardrails = shown.filter(({ role }) => role === 'guardrail').map(guardrailLane);
  // What a rate is measured over is among its raw rows, and needs no chart unless it is watched itself.
  const exposures = new Set(shown.map(({ exposure }) => exposure));
  const watched = new Set([...sources.watched.values(), [...sources.alarmed]].flat());
  const metrics = shown.filter(
    ({ role, name, metric = name }) =>
      role === 'metric' && (!exposures.has(name) || watched.has(name) || watched.has(metric)),
  );
  const arms = shown.filter(({ role }) => role === 'arm');
  if (!shown.some(({ role }) => role === 'truth' || role === 'arm'))
    return besideTheirMetrics(metricLanes(metrics), evidence, guardrails, sources);

  const named = new Set(['reward', ...BANDIT_CHARTS.flatMap(({ labels }) => Object.keys(labels))]);
  const others = metricLanes(metrics.filter(({ name }) => !named.has(name))).map((lane) => ({ ...lane, minor: true }));
  const known = BANDIT_CHARTS.map(({ title, labels, percent }): Lane => {
    const members = metrics.filter(({ name }) => Object.hasOwn(labels, name));
    const lines = linesOf(members, ({ name }) => labels[name]).map((line) => (percent ? withoutExtremes(line) : line));
    return { id: title, title, lines, percent, minor: true };
  });
  return [
    rewardLane(shown),
    ...evidence,
    armLane(arms),
    fallbackLane(shown),
    ...guardrails,
    ...known,
    ...others,
  ].filter(({ lines }) => lines.length > 0);
}

function linesOf(members: Series[], labelOf: (series: Series) => string): Line[] {
  return members.map((series, index) => ({
    label: labelOf(series),
    color: seriesColor(index),
    values: series.values,
    style: members.length === 1 || series.values.spread === 'interval' ? 'band' : 'plain',
  }));
}

/** One visitor buys or does not, so the extremes of a few would fill the chart and say nothing. */
function withoutExtremes(line: Line): Line {
  return line.values.spread === 'extremes' ? { ...line, style: 'plain' } : line;
}

function rewardLane(shown: Series[]): Lane {
  const lines = linesOf(
    shown.filter(({ role, name }) => role === 'metric' && name === 'reward'),
    () => 'reward',
  ).map(withoutExtremes);
  for (const { role, name, values } of shown) {
    if (role !== 'truth') continue;
    if (name === 'best') lines.push({ label: 'best possible', color: 'muted', values, style: 'dashed' });
    // The mean over replicates is the expected reward already.
    else if (values.spread === 'extremes') lines.push({ label: 'expected', color: 'series2', values, style: 'plain' });
  }
  return { id: 'reward', title: 'Reward', lines, alarms: {}, showsFallback: true };
}

function evidenceLane({ name, values, limits = [] }: Series, note?: string): Lane {
  return {
    id: `evidence ${name}`,
    title: `Evidence: ${name}`,
    note,
    lines: [{ label: 'evidence', color: 'series5', values, style: 'peak' }],
    limits: { name: 'threshold', values: limits },
    alarms: { detector: name },
    showsFallback: true,
    minor: true,
  };
}

/** One replicate's fallbacks are shaded on its other charts. Over all of them, they need a chart of their own. */
function fallbackLane(shown: Series[]): Lane {
  const used = shown.filter(
    ({ role, values }) => role === 'fallback' && values.spread === 'interval' && values.mean.some((share) => share > 0),
  );
  return {
    id: 'fallback',
    title: 'Replicates in fallback',
    lines: linesOf(used, () => 'in fallback'),
    percent: true,
    minor: true,
  };
}

function guardrailLane(series: Series): Lane {
  return {
    id: `guardrail ${series.name}`,
    title: `Guardrail: ${series.name}`,
    lines: linesOf([series], () => 'value'),
    limits: { name: 'limit', values: series.limits ?? [] },
    minor: true,
  };
}

/** The arms served most, in the scenario's order, and the rest as one. */
function armLane(arms: Series[]): Lane {
  const served = new Map(arms.map((arm) => [arm, arm.values.mean.reduce((sum, share) => sum + (share || 0), 0)]));
  const ranked = arms.toSorted((a, b) => served.get(b)! - served.get(a)!);
  const rest = ranked.slice(MAX_SERIES);
  const named = arms.filter((arm) => !rest.includes(arm));
  const lines = linesOf(named, ({ name }) => name).map((line): Line => ({ ...line, style: 'stacked' }));
  if (rest.length > 0) {
    const mean = new Float64Array(rest[0].values.mean.length);
    for (const { values } of rest) for (let i = 0; i < mean.length; i++) mean[i] += values.mean[i];
    const values = { ...rest[0].values, mean, low: mean, high: mean };
    lines.push({
      label: rest.length === 1 ? rest[0].name : `${rest.length} others`,
      color: 'muted',
      values,
      style: 'stacked',
    });
  }
  return { id: 'arms', title: 'Arm shares', lines, percent: true, minor: true };
}

/** A chart for each metric. Its several series, such as one per arm, share as few charts as they can. */
function metricLanes(metrics: Series[]): Lane[] {
  const groups = new Map<string, Series[][]>();
  for (const column of metrics) {
    const title = column.series === undefined ? column.name : `${column.metric} by series`;
    const charts = groups.get(title) ?? groups.set(title, [[]]).get(title)!;
    if (charts.at(-1)!.length === MAX_SERIES) charts.push([]);
    charts.at(-1)!.push(column);
  }
  return [...groups].flatMap(([title, charts]) =>
    charts.map((members) => ({
      id: `metric ${members[0].name}`,
      title,
      lines: linesOf(members, ({ name, series }) => series ?? name),
      percent: members[0].exposure !== undefined,
      alarms: { metrics: members.flatMap(({ name, metric }) => [name, metric ?? name]) },
    })),
  );
}

/** Metrics that alarmed come first, then those that are watched; each detector follows the first metric it watches. */
function besideTheirMetrics(
  metrics: Lane[],
  evidence: Lane[],
  guardrails: Lane[],
  { watched, alarmed }: LaneSources,
): Lane[] {
  const shows = (lane: Lane, names: Iterable<string>): boolean =>
    [...names].some((name) => lane.alarms!.metrics!.includes(name));
  const allWatched = new Set([...watched.values()].flat());
  const interest = (lane: Lane): number => 2 * Number(shows(lane, alarmed)) + Number(shows(lane, allWatched));
  const ordered = metrics.toSorted((a, b) => interest(b) - interest(a));
  const homes = evidence.map(
    ({ alarms }) => ordered.find((lane) => shows(lane, watched.get(alarms!.detector!) ?? [])) ?? ordered[0],
  );
  return ordered.flatMap((lane, index) => [
    lane,
    ...evidence.filter((_, i) => homes[i] === lane),
    ...(index === 0 ? guardrails : []),
  ]);
}
