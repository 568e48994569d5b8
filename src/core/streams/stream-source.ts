import { definitionOf, type Spec } from '../component';
import type { Knob } from '../drift/drift';
import type { Layout } from '../engine/layout';
import type { Source } from '../engine/source';
import { cholesky } from '../math/cholesky';
import type { Random, RandomStreams } from '../random';
import type { State } from '../state';
import { streamMetrics } from '.';
import type { StreamMetric } from './metric';

export interface Stream {
  metrics: Record<string, Spec>;
  correlation?: number[][];
}

/** The stream with its correlation written out, so that drift can move any cell. */
export function withCorrelation({ metrics, correlation }: Stream): Required<Stream> {
  const names = Object.keys(metrics);
  return { metrics, correlation: correlation ?? names.map((_, i) => names.map((_, j) => Number(i === j))) };
}

export function streamLayout(stream: Stream, correlationDrifts: boolean): Layout {
  const knobs = Object.entries(stream.metrics).flatMap(([metric, spec]) =>
    Object.entries(spec).flatMap(([key, value]): Knob[] =>
      typeof value === 'number' ? [{ name: `${metric}.${key}`, path: ['metrics', metric, key], value }] : [],
    ),
  );
  const cells = (correlationDrifts ? withCorrelation(stream).correlation : []).flatMap((row, i) =>
    row.map((value, j) => ({ name: 'correlation', path: ['correlation', i, j], value })),
  );
  return {
    metrics: Object.keys(stream.metrics).map((name) => ({ name, role: 'metric' })),
    knobs: [...knobs, ...cells],
    arms: [],
  };
}

/** Synthetic metrics, joined by a Gaussian copula. */
export class StreamSource implements Source {
  readonly state: State;
  private readonly metrics: StreamMetric[];
  private readonly randoms: Random[];
  private readonly mixing?: Float64Array;

  constructor(
    readonly params: Stream,
    private readonly rows: Float64Array,
    private readonly width: number,
    streams: RandomStreams,
  ) {
    const entries = Object.entries(params.metrics);
    this.randoms = Array.from(entries, ([name]) => streams.named(`metric:${name}`));
    this.metrics = Array.from(entries, ([name, spec], i) =>
      definitionOf(streamMetrics, spec).create(spec, this.randoms[i], () => streams.named(`own:${name}`)),
    );
    this.mixing = params.correlation && new Float64Array(entries.length ** 2);
    this.state = this.metrics.map(({ state }) => state);
  }

  retune(): void {
    if (this.mixing) cholesky(this.params.correlation!.flat(), this.metrics.length, this.mixing);
  }

  fill(first: number, count: number): void {
    const { metrics, randoms, mixing, rows, width } = this;
    for (let i = 0; i < metrics.length; i++) randoms[i].fillNormals(rows, i, width, count);
    if (mixing !== undefined) for (let row = 0; row < count * width; row += width) this.mix(row, mixing);
    for (let i = 0; i < metrics.length; i++) {
      const metric = metrics[i];
      for (let step = first, at = i; step < first + count; step++, at += width) rows[at] = metric.draw(rows[at], step);
    }
  }

  /** Correlates a row's noise in place. Each metric's depends on those before it, so the last goes first. */
  private mix(row: number, mixing: Float64Array): void {
    const { rows } = this;
    const size = this.metrics.length;
    for (let i = size - 1; i >= 0; i--) {
      let z = 0;
      for (let j = 0; j <= i; j++) z += mixing[i * size + j] * rows[row + j];
      rows[row + i] = z;
    }
  }
}
