import { Bandit, safeArmOf } from '../bandit/bandit';
import type { BanditLayout } from '../bandit/bandit-layout';
import type { Spec } from '../component';
import { detectors } from '../detectors';
import { environments } from '../environments';
import type { Environment } from '../environments/environment';
import type { DriftEvent } from '../events';
import { Guard } from '../guardrails/guard';
import { Monitor } from '../monitor/monitor';
import { Responder } from '../monitor/responder';
import { Watcher } from '../monitor/watcher';
import { policies } from '../policies';
import type { Belief, Policy } from '../policies/policy';
import type { RandomStreams } from '../random';
import { Replay } from '../replay/replay';
import type { ReplayLayout } from '../replay/replay-layout';
import { copyState } from '../state';
import { StreamSource, withCorrelation } from '../streams/stream-source';
import { definitionFor, type Experiment, type Supplies } from './experiment';
import type { Source } from './source';

/** What the parts of one replicate share. */
export interface Wiring {
  /** One row or, for a stream, a block of them. */
  row: Float64Array;
  /** The columns of one row. */
  width: number;
  streams: RandomStreams;
  report(event: DriftEvent): void;
  /** The step under way. */
  step(): number;
}

export interface Parts {
  source: Source;
  monitor: Monitor;
  responder?: Responder;
  environment?: Environment;
}

export function assemble(experiment: Experiment, supplies: Supplies, wiring: Wiring): Parts {
  const { layout } = experiment;
  const { row, width, streams, report } = wiring;
  const params = copyState(experiment.environment);
  const environment: Environment | undefined =
    params && definitionFor(environments, params, supplies).create(params, streams);
  // Unlike `map`, `Array.from` gives one kind of array before and after it is optimised, so the step loop stays compiled.
  const guards = Array.from(
    Object.entries(experiment.guardrails),
    ([name, spec]) => new Guard(name, spec, layout.metrics, environment, report),
  );
  const watchers = Array.from(
    Object.entries(experiment.detectors),
    ([name, spec]) =>
      new Watcher(name, spec, definitionFor(detectors, spec, supplies), layout.metrics, (alarm) => {
        monitor.noteAlarm(alarm);
        report(alarm);
      }),
  );
  const responder = environment && responderFor(experiment, supplies, wiring);
  const monitor: Monitor = new Monitor(watchers, guards, responder, row, width);
  const masks = [...guards.filter(({ mask }) => mask !== undefined)];
  const source = environment
    ? new Bandit(params!, layout as BanditLayout, environment, responder!, masks, row, streams, report)
    : (supplies.source?.(row, streams) ?? metricsSource(experiment, supplies, wiring));
  return { source, monitor, responder, environment };
}

function metricsSource(
  { stream, data, survey, layout, stepMs }: Experiment,
  { table }: Supplies,
  { row, width, streams }: Wiring,
): Source {
  if (stream === undefined)
    return new Replay(table!, layout as ReplayLayout, data!.exclude, survey!, row, streams.named('injection'), stepMs);
  const correlationDrifts = layout.knobs.some(({ name }) => name === 'correlation');
  return new StreamSource(copyState(correlationDrifts ? withCorrelation(stream) : stream), row, width, streams);
}

function responderFor(experiment: Experiment, supplies: Supplies, wiring: Wiring): Responder {
  const { arms, segments, features } = experiment.layout as BanditLayout;
  const reportBelief = ({ arm, segment, ...belief }: Belief): void => {
    const where = segments.length > 0 ? { segment: segments[segment] } : {};
    wiring.report({ kind: 'belief', step: wiring.step(), arm: arms[arm], ...where, ...belief });
  };
  const createPolicy = (spec: Spec, role: string): Policy =>
    definitionFor(policies, spec, supplies).create(spec, {
      arms,
      safeArm: safeArmOf(experiment.environment!, arms),
      segments: Math.max(1, segments.length),
      features,
      steps: experiment.steps,
      random: wiring.streams.named(role),
      report: reportBelief,
    });
  return new Responder(
    experiment.policy!,
    experiment.onAlarm,
    createPolicy,
    wiring.streams.named('probe'),
    wiring.report,
  );
}
