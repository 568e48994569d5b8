import { Window } from '../math/window';
import type { Gauge } from './guardrail';

export function meanGauge(size: number): Gauge {
  const window = new Window(size);
  return {
    state: window.state,
    read(metrics) {
      window.push(metrics[0]);
      return window.mean;
    },
  };
}

/** The nearest-rank quantile of the latest values. */
export function quantileGauge(size: number, quantile: number): Gauge {
  const window = new Window(size);
  const sorted = new Float64Array(size);
  const rank = Math.max(0, Math.ceil(quantile * size - 1e-9) - 1);
  const firstAtLeast = (value: number): number => {
    let low = 0;
    for (let high = size; low < high;) {
      const middle = (low + high) >>> 1;
      if (sorted[middle] < value) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return {
    state: { window: window.state, sorted },
    read(metrics) {
      const value = metrics[0];
      const out = firstAtLeast(window.oldest);
      let into = firstAtLeast(value);
      if (into > out) sorted.copyWithin(out, out + 1, into--);
      else sorted.copyWithin(into + 1, into, out);
      sorted[into] = value;
      window.push(value);
      return window.full ? sorted[rank] : NaN;
    },
  };
}
