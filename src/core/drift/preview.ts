import type { EnvironmentSpec } from '../bandit/bandit-layout';
import { meanTraffic } from '../bandit/traffic';
import { definitionOf } from '../component';
import type { Experiment } from '../engine/experiment';
import { environments } from '../environments';
import { cholesky } from '../math/cholesky';
import { copyState } from '../state';
import { streamMetrics } from '../streams';
import { withCorrelation, type Stream } from '../streams/stream-source';
import { editsOf, onsetRange } from './drift';
import { DriftSchedule } from './schedule';

export interface DriftPreview {
  /** The earliest step at which it may begin. */
  at: number;
  /** The environment's or the stream's parameters just before it, and once it is in full force. */
  before: object;
  after: object;
}

/** What each drift entry of a simulation leads to, with those that begin no later than it. */
export function previewDrift({ drift, steps, layout, environment, stream }: Experiment): DriftPreview[] {
  const timed = drift.map((entry) => ({
    entry,
    edits: editsOf(entry, layout.knobs),
    at: onsetRange(entry, steps, false).from,
  }));
  const correlated = stream?.correlation !== undefined || layout.knobs.some(({ name }) => name === 'correlation');
  const start = environment ?? (correlated ? withCorrelation(stream!) : stream!);
  return timed.map(({ at }) => {
    const paramsWith = (drifts: typeof timed): object => {
      const params = copyState(start);
      new DriftSchedule(drifts).apply(at, params);
      return params;
    };
    const earlier = timed.filter((other) => other.at < at);
    const inFullForce = timed.filter((other) => other.at === at).map((other) => ({ ...other, entry: {} }));
    return { at, before: paramsWith(earlier), after: paramsWith([...earlier, ...inFullForce]) };
  });
}

/** KL(after ‖ before) per step, where it is known. In a bandit, it is that of serving the arm that was best. */
function divergenceOf({ environment }: Experiment, { before, after }: DriftPreview): number | undefined {
  if (environment === undefined) return streamDivergence(after as Stream, before as Stream);
  const [now, was] = [after, before] as EnvironmentSpec[];
  const perImpression = environments.find(({ type }) => type === environment.type)?.divergence?.(now, was);
  return perImpression === undefined ? undefined : perImpression * meanTraffic(now);
}

/** Lorden's (1971) bound on the mean delay of any detector, which is asymptotic in the budget. */
export function informationBound(experiment: Experiment, preview: DriftPreview, budget: number): number | undefined {
  const divergence = divergenceOf(experiment, preview);
  if (divergence === undefined || !(divergence > 1e-12)) return undefined;
  const prompt = Math.log(budget) / divergence;
  const delay = experiment.environment?.rewardDelay ?? 0;
  return typeof delay === 'number' ? Math.max(1, prompt) + delay : Math.max(1, withLateRewards(prompt, delay.mean));
}

/**
 * By time t, a share 1 − e^(−t/mean) of the change shows in what arrives, and the divergence goes as its square.
 * This finds when that adds up to `prompt` steps of the whole change, which is at most 1.5 means later.
 */
function withLateRewards(prompt: number, mean: number): number {
  let [low, high] = [prompt, prompt + 1.5 * mean];
  for (let round = 0; round < 40; round++) {
    const time = (low + high) / 2;
    const shown = -Math.expm1(-time / mean);
    if (time - mean * (shown + (shown * shown) / 2) < prompt) low = time;
    else high = time;
  }
  return high;
}

function streamDivergence(after: Stream, before: Stream): number | undefined {
  if (after.correlation !== undefined) return jointDivergence(after, before);
  let total = 0;
  for (const [name, now] of Object.entries(after.metrics)) {
    if (JSON.stringify(now) === JSON.stringify(before.metrics[name])) continue;
    total += definitionOf(streamMetrics, now).divergence?.(now, before.metrics[name]) ?? NaN;
  }
  return Number.isNaN(total) ? undefined : total;
}

/** For correlated normal metrics with no memory. */
function jointDivergence(after: Stream, before: Stream): number | undefined {
  const [now, was] = [after, before].map(({ metrics, correlation }) => {
    const specs = Object.values(metrics) as { type: string; mean: number; sd: number; ar: number }[];
    const lower = new Float64Array(specs.length ** 2);
    cholesky(
      correlation!.flatMap((row, i) => row.map((r, j) => r * specs[i].sd * specs[j].sd)),
      specs.length,
      lower,
    );
    return { specs, lower };
  });
  if ([...now.specs, ...was.specs].some(({ ar }) => ar !== 0)) return undefined;
  const size = now.specs.length;
  const whitenedSquare = (vector: number[]): number =>
    vector.reduce((sum, _, i) => {
      for (let j = 0; j < i; j++) vector[i] -= was.lower[i * size + j] * vector[j];
      return sum + (vector[i] /= was.lower[i * size + i]) ** 2;
    }, 0);
  let twice = whitenedSquare(now.specs.map(({ mean }, i) => mean - was.specs[i].mean)) - size;
  for (let j = 0; j < size; j++) {
    twice += whitenedSquare(now.specs.map((_, i) => now.lower[i * size + j]));
    twice += 2 * Math.log(was.lower[j * size + j] / now.lower[j * size + j]);
  }
  return Number.isFinite(twice) ? twice / 2 : undefined;
}
