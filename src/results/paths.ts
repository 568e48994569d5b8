import { NO_ESTIMATE } from './estimate';
import type { Estimate, VariantResult } from './result';

export interface ResultInfo {
  path: string;
  label: string;
  unit: 'number' | 'steps' | 'share' | 'count';
  better?: 'higher' | 'lower';
}

type Info = Omit<ResultInfo, 'path'>;

const SUMMARY = new Map<string, Info>([
  ['reward', { label: 'Reward per step', unit: 'number', better: 'higher' }],
  ['bestReward', { label: 'Best possible reward', unit: 'number' }],
  ['regret', { label: 'Regret', unit: 'number', better: 'lower' }],
  ['regretAfterChange', { label: 'Regret after the change', unit: 'number', better: 'lower' }],
  ['guardrailRegret', { label: 'Regret from guardrails', unit: 'number', better: 'lower' }],
  ['fallbacks', { label: 'Fallbacks', unit: 'count' }],
  ['fallbackShare', { label: 'Time in fallback', unit: 'share', better: 'lower' }],
  ['fallbackReward', { label: 'Reward in fallback', unit: 'number', better: 'higher' }],
  ['recovery', { label: 'Recovery', unit: 'steps', better: 'lower' }],
  ['unrecovered', { label: 'Never recovered', unit: 'share', better: 'lower' }],
  ['informationBound', { label: 'Information bound', unit: 'steps' }],
  ['deltaRank', { label: 'Delta-Rank', unit: 'number', better: 'lower' }],
  ['ctr', { label: 'CTR', unit: 'share', better: 'higher' }],
  ['cvr', { label: 'CVR', unit: 'share', better: 'higher' }],
  ['gmv', { label: 'GMV per step', unit: 'number', better: 'higher' }],
  ['cm2', { label: 'CM2 per step', unit: 'number', better: 'higher' }],
  ['latencyMs', { label: 'Latency (ms)', unit: 'number', better: 'lower' }],
  ['money.savedPerIncident', { label: 'Saved per incident', unit: 'number', better: 'higher' }],
  ['money.costPerFalseAlarm', { label: 'Cost per false alarm', unit: 'number', better: 'lower' }],
  ['money.falseAlarmsPerYear', { label: 'False alarms a year', unit: 'count', better: 'lower' }],
  ['money.netPerYear', { label: 'Net per year', unit: 'number', better: 'higher' }],
]);

const OF_PART = new Map<string, Info>([
  ['delay', { label: 'delay', unit: 'steps', better: 'lower' }],
  ['missed', { label: 'missed', unit: 'share', better: 'lower' }],
  ['falseAlarms', { label: 'false alarms', unit: 'count', better: 'lower' }],
  ['alarms', { label: 'alarms', unit: 'count' }],
  ['chargedDelay', { label: 'delay, charging misses', unit: 'steps', better: 'lower' }],
  ['delay90', { label: 'delay, 9 times in 10', unit: 'steps', better: 'lower' }],
  ['falseAlarmShare', { label: 'runs with a false alarm', unit: 'share', better: 'lower' }],
  ['threshold', { label: 'threshold', unit: 'number' }],
  ['precision', { label: 'precision', unit: 'share', better: 'higher' }],
  ['recall', { label: 'recall', unit: 'share', better: 'higher' }],
  ['chance.delay', { label: 'delay without drift', unit: 'steps' }],
  ['chance.missed', { label: 'missed without drift', unit: 'share' }],
  ['value', { label: 'value', unit: 'number' }],
  ['active', { label: 'active', unit: 'share' }],
]);

export function resultInfo(path: string): ResultInfo {
  const [, name, key] = /^(?:detectors|guardrails)\.(.+?)\.((?:chance\.)?\w+)$/s.exec(path) ?? [];
  const ofPart = OF_PART.get(key);
  if (ofPart) return { path, ...ofPart, label: `${name}: ${ofPart.label}` };
  if (path.startsWith('armShare.')) return { path, label: `Share of ${path.slice('armShare.'.length)}`, unit: 'share' };
  return { path, ...(SUMMARY.get(path) ?? { label: path, unit: 'number' }) };
}

type Results = Pick<VariantResult, 'summary' | 'armShare' | 'detectors' | 'guardrails' | 'money' | 'changes'>;
const flattened = new WeakMap<Results, Map<string, Estimate>>();

function resultsOf(variant: Results): Map<string, Estimate> {
  const known = flattened.get(variant);
  if (known) return known;
  const results = new Map(Object.entries(variant.summary));
  const add = (path: string, value: unknown): void => {
    if (typeof value === 'number') results.set(path, { mean: value, low: value, high: value, n: 1 });
    else if (value !== undefined) results.set(path, (value as Estimate | null) ?? NO_ESTIMATE);
  };
  for (const group of ['detectors', 'guardrails'] as const) {
    for (const [name, part] of Object.entries(variant[group]) as [string, Record<string, unknown>][]) {
      for (const key of OF_PART.keys()) {
        add(
          `${group}.${name}.${key}`,
          key.split('.').reduce<unknown>((node, step) => (node as typeof part | undefined)?.[step], part),
        );
      }
    }
  }
  add('informationBound', variant.changes[0]?.bound);
  for (const [arm, share] of Object.entries(variant.armShare)) add(`armShare.${arm}`, share);
  for (const [key, value] of Object.entries(variant.money ?? {}))
    if (key !== 'incidentsPerYear') add(`money.${key}`, value);
  flattened.set(variant, results);
  return results;
}

export function resultAt(variant: Results, path: string): Estimate | undefined {
  return resultsOf(variant).get(path);
}

/** The paths at which the variant has a value. */
export function resultPaths(variant: Results): string[] {
  return [...resultsOf(variant)].filter(([, { n }]) => n > 0).map(([path]) => path);
}

const DETECTORS_SHOWN = 3;

/** The few results that best tell these variants apart, for the columns of a table. */
export function keyResults(variants: readonly VariantResult[]): ResultInfo[] {
  const some = (path: string, test: (mean: number) => boolean = () => true): boolean =>
    variants.some((variant) => {
      const mean = resultAt(variant, path)?.mean;
      return typeof mean === 'number' && test(mean);
    });
  const namesIn = (group: 'detectors' | 'guardrails'): string[] => [
    ...new Set(variants.flatMap((variant) => Object.keys(variant[group]))),
  ];
  const ifAny = (path: string): string[] => (some(path, (mean) => mean !== 0) ? [path] : []);
  // A drill is run to learn how soon a change is caught.
  const drill = variants.some(({ source, replicates }) => source === 'data' && replicates > 1);
  const detectors = namesIn('detectors')
    .slice(0, DETECTORS_SHOWN)
    .flatMap((name) => {
      const keys = some(`detectors.${name}.missed`)
        ? ['delay', ...(drill ? ['delay90'] : []), 'missed', 'falseAlarms']
        : [some(`detectors.${name}.falseAlarms`) ? 'falseAlarms' : 'alarms'];
      return keys.map((key) => `detectors.${name}.${key}`);
    });
  const bandit = variants.some(({ source }) => source === 'environment');
  const paths = [
    ...(bandit ? ['reward', 'regret'] : []),
    ...detectors,
    ...(drill ? ifAny('informationBound') : []),
    ...namesIn('guardrails').flatMap((name) => [`guardrails.${name}.value`, `guardrails.${name}.active`]),
    ...(bandit
      ? ['guardrailRegret', 'fallbackShare', 'fallbackReward', 'recovery', 'unrecovered', 'money.netPerYear'].flatMap(
          ifAny,
        )
      : []),
  ];
  return (paths.length > 0 ? paths : resultPaths(variants[0]).slice(0, 4)).map(resultInfo);
}
