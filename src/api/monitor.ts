import type { Supplies } from '../core/engine/experiment';
import type { DriftEvent } from '../core/events';
import { exposureOf } from '../core/monitor/watcher';
import { NO_SURVEY, Replay } from '../core/replay/replay';
import type { ReplayLayout } from '../core/replay/replay-layout';
import type { DataColumn, Table } from '../core/table';
import { isoTime } from '../core/time';
import { SOURCE_KEYS } from '../scenario/parse-scenario';
import { isTree, keysOf, valueAt, type Tree } from '../scenario/tree';
import { cellOf, isRow, millisecondsOf, numberOf, ONLY_METRIC, spoolsOf } from './rows';
import { RunningService } from './service';
import { createService, without, type Recipe, type Tuning } from './tuning';
import type { ComponentSpec, Monitor, MonitorOptions, Row, ScenarioSource, Time, Value } from './types';

/** What belongs to a scenario's own source, and goes when the caller's history takes its place. */
const OF_THE_SOURCE = [
  ...SOURCE_KEYS,
  'steps',
  'replicates',
  'drift',
  'expect',
  'policy',
  'onAlarm',
  'incidentsPerYear',
];

/** A scenario's detectors and guardrails, to be shown each step's metrics. */
export function createMonitor(scenario: ScenarioSource, options: MonitorOptions = {}): Promise<Monitor> {
  return createService(scenario, options, {
    kind: 'monitor',
    arrange: (raw) => arrange(raw, options),
    make: (tuning, supplies) => new RunningMonitor(tuning, supplies),
  });
}

/** A monitor of one detector, which takes its type for a name. */
export function createDetector(spec: ComponentSpec, options: MonitorOptions = {}): Promise<Monitor> {
  return createMonitor({ detectors: { [spec.type]: spec } }, options);
}

/** The metrics that the detectors and guardrails name. */
function namedMetrics(raw: Tree): string[] {
  const specs = [raw.detectors, raw.guardrails].filter(isTree).flatMap(Object.values).filter(isTree);
  return [
    ...new Set(specs.flatMap(({ metric, metrics }) => metric ?? metrics).filter((name) => typeof name === 'string')),
  ];
}

function arrange(raw: Tree, { history, metrics }: MonitorOptions): ReturnType<Recipe<RunningMonitor>['arrange']> {
  const stream = valueAt(raw, ['stream', 'metrics']);
  const names = metrics ?? [...namedMetrics(raw), ...(isTree(stream) ? keysOf(stream).map(String) : [])];
  if (history !== undefined) {
    const data = { type: 'csv', path: 'history', rates: valueAt(raw, ['data', 'rates']) };
    return { raw: { ...without(raw, OF_THE_SOURCE), data }, spools: spoolsOf(history, names[0] ?? ONLY_METRIC) };
  }
  if (SOURCE_KEYS.some((key) => raw[key] !== undefined)) return { raw };
  // A stream that is never drawn from gives the metrics their names.
  const named = (names.length > 0 ? names : [ONLY_METRIC]).map((name) => [name, { type: 'normal' }]);
  return { raw: { ...raw, stream: { metrics: Object.fromEntries(named) } }, uncalibrated: true };
}

/** A table of which only the newest row is kept, and the time of the first. */
class LastRow implements Table {
  readonly rows = Infinity;
  readonly state: { firstMs: number; values: Float64Array };

  constructor(readonly columns: readonly DataColumn[]) {
    this.state = { firstMs: NaN, values: new Float64Array(1 + columns.length).fill(NaN) };
  }

  read(row: number, into: Float64Array): number {
    const { values, firstMs } = this.state;
    for (let i = 0; i < values.length; i++) into[i] = values[i];
    if (row === 0) into[0] = firstMs;
    return 1;
  }
}

/** The scenario's experiment without its bandit, and the caller's rows as its data. */
function replaying(tuning: Tuning, supplies: Supplies): [Tuning, Supplies, LastRow] {
  const { layout, data, survey = NO_SURVEY, stepMs } = tuning.experiment;
  const { rates = [], totals = [] } = layout as ReplayLayout;
  const given = layout.metrics.slice(0, rates[0]?.column);
  const last = new LastRow(given.map(({ name, metric = name, series }) => ({ name, metric, series })));
  const source: Supplies['source'] = (row, streams) =>
    new Replay(
      last,
      { ...layout, rates, totals },
      data?.exclude ?? [],
      survey,
      row,
      streams.named('injection'),
      stepMs,
    );
  return [{ ...tuning, experiment: { ...tuning.experiment, environment: undefined } }, { ...supplies, source }, last];
}

class RunningMonitor extends RunningService implements Monitor {
  protected readonly state: LastRow['state'];
  private readonly columns: readonly DataColumn[];
  /** The columns that must be given. */
  private readonly needed: number[];

  constructor(tuning: Tuning, supplies: Supplies) {
    const [withoutBandit, replayed, last] = replaying(tuning, supplies);
    super(withoutBandit, replayed);
    ({ state: this.state, columns: this.columns } = last);
    const { layout, steps } = this.experiment;
    const { rates = [], totals = [] } = layout as ReplayLayout;
    const inputsOf = (column: number): number[] => {
      const total = totals.find((one) => column === one.column || column === one.column + 1);
      if (total) return total.parts.flatMap((part) => inputsOf(rates[part].column));
      const rate = rates.find((one) => column === one.column || column === one.column + 1);
      const exposure = exposureOf(layout.metrics, column);
      return rate ? [rate.count, rate.of] : exposure < 0 ? [column] : [column, exposure];
    };
    this.needed = [...new Set(this.watchedColumns().flatMap(inputsOf))];
    if (supplies.table) this.catchUp(supplies.table, steps);
  }

  observe(given: Row | Value, time?: Time): readonly DriftEvent[] {
    const { needed, columns } = this;
    const { values } = this.state;
    let when: unknown = time;
    if (isRow(given)) {
      for (let i = 0; i < needed.length; i++) values[1 + needed[i]] = cellOf(given, columns[needed[i]]);
      when ??= given.time;
    } else if (needed.length === 1) values[1 + needed[0]] = numberOf(given, columns[needed[0]].name);
    else throw new TypeError(`Give an object with the metrics ${needed.map((at) => columns[at].name).join(', ')}.`);
    if (when === undefined) return this.take(NaN);
    const ms = millisecondsOf(when);
    const events = this.take(ms);
    for (const event of events) event.time = isoTime(ms);
    return events;
  }

  /** A row with no time is taken to be the next one due. */
  private take(ms: number): readonly DriftEvent[] {
    const { state, step } = this;
    const { source } = this.parts;
    const stepMs = this.experiment.stepMs ?? 0;
    state.values[0] = Number.isNaN(ms) ? state.values[0] + stepMs || 0 : ms;
    if (step === 0) state.firstMs = state.values[0];
    source.fill(step, 1);
    return this.closeStep(source.slip!);
  }

  /** Baselines, lags and the phase of each season carry on from the history. Its alarms are past. */
  private catchUp(history: Table, rows: number): void {
    const { values } = this.state;
    const block = new Float64Array(1024 * values.length);
    while (this.step < rows) {
      const count = Math.min(history.read(this.step, block), rows - this.step);
      for (let at = 0; at < count * values.length; at += values.length) {
        values.set(block.subarray(at, at + values.length));
        this.take(values[0]);
      }
    }
    values.fill(NaN, 1);
  }
}
