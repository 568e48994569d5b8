import type { DataColumn } from '../../core/table';
import { dataColumn } from '../spool';

export function seriesKey(metric: string, labels: Record<string, string>): string {
  return JSON.stringify([metric, Object.entries(labels).sort()]);
}

/** Columns for those of `keys` that are `metric`'s. Several series are named by the labels in which they differ. */
export function nameSeries(metric: string, keys: readonly string[]): { column: DataColumn; key: string }[] {
  const series = keys.flatMap((key) => {
    const [owner, labels] = JSON.parse(key || '[]') as [string?, [string, string][]?];
    return owner === metric ? { key, labels: new Map(labels) } : [];
  });
  if (series.length === 1) return [{ column: dataColumn(metric), key: series[0].key }];
  const telling = [...new Set(series.flatMap(({ labels }) => [...labels.keys()]))]
    .filter((label) => series.some(({ labels }) => labels.get(label) !== series[0].labels.get(label)))
    .sort();
  const values = series.map(({ labels }) => telling.map((label) => labels.get(label) || '(none)'));
  const distinct = new Set(values.map(String)).size === series.length;
  return series.map(({ key }, i) => ({
    key,
    column: dataColumn(metric, distinct ? String(values[i]) : JSON.stringify(values[i])),
  }));
}
