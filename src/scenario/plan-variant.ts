import { banditLayout, type EnvironmentSpec } from '../core/bandit/bandit-layout';
import { definitionOf, type Spec } from '../core/component';
import { parseDuration } from '../core/duration';
import { MODULE_TYPE, type Experiment } from '../core/engine/experiment';
import type { Layout } from '../core/engine/layout';
import { environments } from '../core/environments';
import type { EnvironmentShape } from '../core/environments/environment';
import { metricsOf, type DetectorSpec } from '../core/monitor/watcher';
import { error, ProblemError, under, warning, type Path, type Problem } from '../core/problem';
import { replayLayout } from '../core/replay/replay-layout';
import type { ReplayParams } from '../core/replay/replay-params';
import { copyState } from '../core/state';
import { streamLayout } from '../core/streams/stream-source';
import { budgetsOf } from './budgets';
import { checkCorrelation, checkDrift } from './check-drift';
import { checkDetectors, checkExpect, checkGuardrails, checkResponse, checkSections } from './check-setup';
import { checkStepLength, convertToSteps } from './clock';
import type { Cell } from './grid';
import { idleParts } from './idle-parts';
import type { DataFacts, Inspector, ModuleKind } from './inspector';
import { parseWith } from './issues';
import { checkByArm, checkNames, fillWatched, metricNames, namesAsText, type Known } from './names';
import { parseScenario } from './parse-scenario';
import type { PlannedVariant } from './plan';
import { dataSchema, DEFAULT_REPLICATES, DEFAULT_STEPS, scenarioSchema, type Scenario } from './schema';

export interface PlanOptions {
  /** The budget shared by detectors when the file states none, in milliseconds. */
  defaultBudgetMs?: number;
}

/** Checks one cell of the grid. Problems have paths within its scenario. `variant` is absent when it cannot be built. */
export async function planVariant(
  { raw, ...cell }: Cell,
  inspector: Inspector,
  options: PlanOptions,
): Promise<{ variant?: PlannedVariant; problems: Problem[] }> {
  const problems: Problem[] = [];
  const failed = (): boolean => problems.some(({ severity }) => severity === 'error');
  const inspect = async <T>(path: Path, look: () => Promise<T>): Promise<T | undefined> => {
    try {
      return await look();
    } catch (thrown) {
      if (!(thrown instanceof ProblemError)) throw thrown;
      problems.push(...under(path, [thrown.problem]));
      return undefined;
    }
  };

  const dataSpec = readableData(raw.data);
  const facts = dataSpec && (await inspect(['data'], () => inspector.data(dataSpec)));
  const stepMs = (typeof raw.stepEvery === 'string' && parseDuration(raw.stepEvery)) || facts?.stepMs;
  // When the data cannot be read, its times cannot be judged either.
  const clock = raw.data !== undefined && !facts ? PLACEHOLDER_CLOCK : { stepMs, rowAt: facts?.rowAt };
  problems.push(...checkStepLength(raw.stepEvery, facts?.stepMs), ...convertToSteps(scenarioSchema, raw, clock));
  namesAsText(raw);
  const sections = checkSections(raw);
  const { scenario, problems: invalid } = parseScenario(raw);
  const misspeltSection = invalid.some(({ code, path }) => code === 'unknown-key' && path.length === 1);
  problems.push(...invalid, ...(misspeltSection ? [] : sections));
  if (scenario === undefined || sections.some(({ code }) => code.includes('source'))) return { problems };
  const whole = !failed();

  let shape: EnvironmentShape | undefined;
  for (const [path, spec, kind] of modulesOf(scenario)) {
    const found = await inspect(path, () => inspector.module(spec, kind, stepMs));
    Object.assign(spec, copyState(found?.params));
    shape ??= found?.shape;
    if (found && kind === 'detector' && Boolean(found.multivariate) !== (spec.metrics !== undefined)) {
      const cure = found.multivariate
        ? 'several metrics. List them under "metrics"'
        : 'one metric. Name it under "metric"';
      problems.push(error('wrong-metrics', path, `This module watches ${cure}.`, { onKey: true }));
    }
  }
  const { environment } = scenario;
  if (environment && environment.type !== MODULE_TYPE)
    shape = definitionOf(environments, environment).shape(environment);
  if ((environment && !shape) || (scenario.data && !facts)) return { problems };

  const { layout, known } = resolveNames(scenario, shape, facts, problems);
  if (layout === undefined) return { problems };
  const experiment = experimentOf(scenario, layout, facts, stepMs);
  const drifts = checkDrift(experiment, known);
  problems.push(...drifts.problems, ...checkDetectors(experiment), ...checkGuardrails(experiment));
  problems.push(...checkResponse(scenario, experiment), ...checkExtent(scenario, experiment, facts));
  if (whole && !known.partial) problems.push(...checkExpect(scenario, experiment));
  if (failed()) return { problems };
  problems.push(...idleParts(raw, experiment, drifts.previews));

  const usual =
    options.defaultBudgetMs && stepMs ? Math.max(10, Math.round(options.defaultBudgetMs / stepMs)) : undefined;
  const { expect, incidentsPerYear, alerts, falseAlarmEvery = usual } = scenario;
  return {
    variant: {
      ...cell,
      experiment,
      ...budgetsOf(experiment.detectors, falseAlarmEvery),
      expect,
      incidentsPerYear,
      alerts,
    },
    problems,
  };
}

const PLACEHOLDER_CLOCK = { stepMs: 1000, rowAt: () => 0 };

/** The `data` section as far as reading needs it: its times cannot become rows until it has been read. */
function readableData(raw: unknown): Spec | undefined {
  if (raw === undefined) return undefined;
  const data = copyState(raw);
  convertToSteps(dataSchema, data, PLACEHOLDER_CLOCK);
  namesAsText({ data });
  return parseWith(dataSchema, data).value;
}

export function modulesOf({
  environment,
  policy,
  onAlarm,
  detectors,
}: Scenario | Experiment): [Path, Spec, ModuleKind][] {
  const parts: [Path, Spec | undefined, ModuleKind][] = [
    [['environment'], environment, 'environment'],
    [['policy'], policy, 'policy'],
    [['onAlarm', 'fallback'], onAlarm?.fallback, 'policy'],
    ...Object.entries(detectors).map(([name, spec]): [Path, Spec, ModuleKind] => [
      ['detectors', name],
      spec,
      'detector',
    ]),
  ];
  return parts.filter((part): part is [Path, Spec, ModuleKind] => part[1]?.type === MODULE_TYPE);
}

/** Works out the source's columns, and checks each name against them. There is no layout when the source is at fault. */
function resolveNames(
  scenario: Scenario,
  shape: EnvironmentShape | undefined,
  facts: DataFacts | undefined,
  problems: Problem[],
): { layout?: Layout; known: Known } {
  const { data, ...rest } = scenario;
  const detectors = scenario.detectors as Record<string, DetectorSpec>;
  const knownOf = ({ arms, metrics }: Layout): Known => ({
    arms,
    metrics: metricNames(metrics),
    loose: facts !== undefined,
    partial:
      facts !== undefined && facts.rows === undefined && (data!.split !== undefined || data!.queries !== undefined),
  });
  if (facts) {
    const known = knownOf(replayLayout(facts.columns, { rates: {} }));
    const misnamed = checkNames({ data }, known);
    problems.push(...misnamed);
    if (misnamed.length > 0) return { known };
  }
  const layoutWith = (byArm: string[]): Layout => {
    const { environment, stream, drift } = scenario;
    if (environment) return banditLayout(environment as EnvironmentSpec, shape!, drift, byArm);
    if (facts) return replayLayout(facts.columns, data as Spec & ReplayParams);
    return streamLayout(
      stream!,
      drift.some(({ set }) => set?.correlation !== undefined),
    );
  };
  const plain = layoutWith([]);
  const known = knownOf(plain);
  const watchable = new Set(
    plain.metrics
      .filter((column) => !plain.metrics.some(({ exposure }) => exposure === column.name))
      .map(({ name, metric = name }) => metric),
  );
  const found = [
    ...checkNames(rest, known),
    ...fillWatched(detectors, [...watchable], scenario.environment !== undefined),
  ];
  problems.push(...found);
  for (const { path } of found) if (path[0] === 'detectors') delete detectors[path[1]];

  const byArm = Object.values(detectors).flatMap((spec) => (spec.by ? metricsOf(spec) : []));
  const layout = byArm.length > 0 ? layoutWith(byArm) : plain;
  const correlation = scenario.stream?.correlation;
  const faults = correlation ? checkCorrelation(correlation, layout.metrics.length, ['stream', 'correlation']) : [];
  problems.push(...faults, ...(known.partial ? [] : checkByArm(detectors, layout)));
  return { layout: faults.length > 0 ? undefined : layout, known };
}

function experimentOf(
  scenario: Scenario,
  layout: Layout,
  facts: DataFacts | undefined,
  stepMs: number | undefined,
): Experiment {
  const { seed, environment, policy, onAlarm, stream, data, drift, detectors, guardrails } = scenario;
  const steps = facts
    ? Math.min(scenario.steps ?? Infinity, facts.rows ?? Infinity)
    : (scenario.steps ?? DEFAULT_STEPS);
  // Real data with nothing injected is the same every time.
  const replicates = data && drift.length === 0 ? 1 : (scenario.replicates ?? DEFAULT_REPLICATES);
  return {
    seed,
    steps,
    replicates,
    stepMs,
    environment,
    policy,
    onAlarm,
    stream,
    data,
    drift,
    detectors,
    guardrails,
    layout,
  } as Experiment;
}

/** What depends on the whole of the data. */
function checkExtent({ data }: Scenario, { steps, layout }: Experiment, facts: DataFacts | undefined): Problem[] {
  if (facts?.rows === undefined) return [];
  const { changes = [], exclude, rates } = data as Spec & ReplayParams;
  const own = metricNames(facts.columns.map((column) => ({ ...column, role: 'metric' })));
  return [
    ...changes.flatMap((step, index) =>
      step < steps
        ? []
        : [
            warning(
              'change-after-end',
              ['data', 'changes', index],
              `This change is past the last of the ${steps} rows. Correct or remove it.`,
            ),
          ],
    ),
    ...exclude.flatMap(({ from, to }, index) =>
      from <= to + 1 ? [] : [error('empty-range', ['data', 'exclude', index], '"from" is after "to". Swap them.')],
    ),
    ...Object.keys(rates).flatMap((name) => {
      const path = ['data', 'rates', name];
      if (own.includes(name))
        return [
          error('name-taken', path, `The data already has a metric "${name}". Give the rate another name.`, {
            onKey: true,
          }),
        ];
      if (metricNames(layout.metrics).includes(name)) return [];
      return [
        error(
          'unpaired-series',
          path,
          '"count" and "of" have no series in common. Split both by the same column or label.',
          { onKey: true },
        ),
      ];
    }),
  ];
}
