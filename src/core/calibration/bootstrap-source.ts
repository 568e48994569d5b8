import type { Baseline } from '../baseline/fit';
import { BaselineSampler } from '../baseline/sampler';
import type { Experiment, Supplies } from '../engine/experiment';
import { exposureOf, seriesOf } from '../monitor/watcher';

/** Feeds the experiment's one detector from a baseline, in place of the real data. */
export function bootstrapSource({ detectors, layout }: Experiment, baseline: Baseline): Supplies['source'] {
  const columns = seriesOf(Object.values(detectors)[0], layout.metrics).flat();
  const exposures = columns.map((column) => exposureOf(layout.metrics, column));
  return (row, streams) => {
    const sampler = new BaselineSampler(baseline, streams.named('bootstrap'));
    const [values, weights] = [new Float64Array(columns.length), new Float64Array(columns.length)];
    return {
      state: sampler.state,
      params: {},
      retune() {},
      fill(step) {
        sampler.state.row = step;
        sampler.next(values, weights);
        for (let i = 0; i < columns.length; i++) {
          row[columns[i]] = values[i];
          if (exposures[i] >= 0) row[exposures[i]] = weights[i];
        }
      },
    };
  };
}
