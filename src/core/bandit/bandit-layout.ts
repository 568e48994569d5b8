import type { Spec } from '../component';
import type { DriftEntry } from '../drift/drift';
import type { Layout } from '../engine/layout';
import type { EnvironmentParams, EnvironmentShape } from '../environments/environment';
import { ledgerColumns, type Accounts } from './ledger';
import { meanTraffic } from './traffic';

export type EnvironmentSpec = Spec & EnvironmentParams;

export interface BanditLayout extends Layout {
  segments: string[];
  features: number;
  accounts: Accounts;
  /** A step may hold other than one impression. */
  batched: boolean;
}

export function banditLayout(
  spec: EnvironmentSpec,
  shape: EnvironmentShape,
  drift: readonly DriftEntry[],
  byArm: readonly string[],
): BanditLayout {
  const trafficDrifts = drift.some(({ set, scale, shift }) => 'traffic' in { ...set, ...scale, ...shift });
  const batched = spec.traffic !== 1 || trafficDrifts;
  const accounts = {
    metrics: shape.metrics ?? [],
    arms: shape.arms,
    counted: batched || spec.rewardDelay !== 0,
    byArm,
  };
  const traffic = {
    name: 'traffic',
    path: typeof spec.traffic === 'number' ? ['traffic'] : ['traffic', 'mean'],
    value: meanTraffic(spec),
  };
  return {
    metrics: ledgerColumns(accounts),
    knobs: [...(shape.knobs ?? []), traffic],
    arms: shape.arms,
    segments: shape.segments ?? [],
    features: shape.features ?? 0,
    accounts,
    batched,
  };
}
