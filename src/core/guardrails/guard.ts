import { definitionOf, type Spec } from '../component';
import type { Column } from '../engine/columns';
import { columnsNamed } from '../engine/layout';
import type { Environment } from '../environments/environment';
import type { BreachEvent } from '../events';
import { guardrails } from '.';
import { ROUNDING, type Gauge, type Limit, type Mask } from './guardrail';

interface Series {
  name: string;
  columns: number[];
  gauge: Gauge;
  state: { breached: boolean; calm: number };
}

/** One guardrail at work: masking arms where it can, and otherwise reporting breaches. */
export class Guard {
  readonly state: {
    /** Steps on which it bound or was breached. */
    active: number;
    bound: boolean;
    cost: number;
    impressions: number;
    /** The step from which a breach may trigger a response again. */
    armedFrom: number;
    parts: object[];
  };
  readonly mask?: Mask;
  readonly passing: boolean;
  private readonly limit: Limit;
  private readonly series: Series[] = [];
  private readonly inputs: Float64Array;

  constructor(
    readonly name: string,
    private readonly spec: Spec,
    metrics: readonly Column[],
    environment: Pick<Environment, 'margins' | 'rankings'> | undefined,
    private readonly report: (event: BreachEvent) => void,
  ) {
    const definition = definitionOf(guardrails, spec);
    this.limit = definition.limit(spec);
    this.mask = environment && definition.mask?.(spec, environment);
    this.passing = definition.passing ?? false;
    this.inputs = new Float64Array(this.limit.metrics.length);
    if (this.mask === undefined) {
      const columns = this.limit.metrics.map((metric) => columnsNamed(metrics, metric));
      this.series = columns[0].map((first, s) => ({
        name: metrics[first].name,
        columns: columns.map((ofMetric) => ofMetric[s] ?? ofMetric[0]),
        gauge: definition.gauge(spec),
        state: { breached: false, calm: 0 },
      }));
    }
    const parts = [this.mask?.state ?? {}, ...this.series.flatMap(({ gauge, state }) => [gauge.state, state])];
    this.state = { active: 0, bound: false, cost: 0, impressions: 0, armedFrom: 0, parts };
  }

  forbid(allowed: Uint8Array): void {
    if (this.mask!.forbid(allowed)) this.state.bound = true;
  }

  /** Called before the environment serves the arm. */
  charge(arm: number, impressions: number): void {
    this.state.cost += impressions * this.mask!.costOf(arm);
    this.state.impressions += impressions;
  }

  /** Ends a step, and returns the limited value: over several series, the one nearest to a breach. */
  close(step: number, row: Float64Array): number {
    const { state, mask } = this;
    let value = NaN;
    if (mask === undefined) {
      state.bound = false;
      for (let s = 0; s < this.series.length; s++) {
        const reading = this.read(this.series[s], step, row);
        if (Number.isNaN(value) || this.excess(reading) > this.excess(value)) value = reading;
      }
    } else if (state.impressions > 0) value = mask.close(state.cost / state.impressions);
    if (state.bound) state.active += 1;
    if (mask !== undefined) state.bound = false;
    state.cost = state.impressions = 0;
    return value;
  }

  /** Whether a breach calls for a response now. One window must pass between two, so that each shows its effect. */
  triggers(step: number): boolean {
    if (this.spec.alarm !== true || !this.state.bound || step < this.state.armedFrom) return false;
    this.state.armedFrom = step + this.limit.window;
    return true;
  }

  get window(): number {
    return this.limit.window;
  }

  private excess(value: number): number {
    const { min = -Infinity, max = Infinity } = this.limit;
    return Math.max(value - max, min - value);
  }

  private read({ name, columns, gauge, state }: Series, step: number, row: Float64Array): number {
    for (let i = 0; i < columns.length; i++) {
      this.inputs[i] = row[columns[i]];
      if (Number.isNaN(this.inputs[i])) return NaN;
    }
    const value = gauge.read(this.inputs);
    if (Number.isNaN(value)) return NaN;
    const over = this.excess(value) > ROUNDING * Math.abs(value);
    this.state.bound ||= over;
    state.calm = over ? 0 : state.calm + 1;
    // A breach ends only after a calm quarter of a window, or a value at its limit would flood the list of events.
    if (over === state.breached || (!over && state.calm < this.limit.window / 4)) return value;
    state.breached = over;
    const { min = -Infinity, max = Infinity } = this.limit;
    const limit = value - max > min - value ? max : min;
    this.report({ kind: over ? 'breach' : 'breach-ended', step, guardrail: this.name, metric: name, value, limit });
    return value;
  }
}
