import type { Experiment } from '../core/engine/experiment';
import { COUNT, MEAN, MOMENTS, SQUARES, type CurveMoments } from '../core/recording/curve-moments';
import { chartColumns } from '../core/recording/tracer';
import { halfWidth } from './estimate';
import type { Curves } from './series';

/** About one to every other pixel of a side panel; more would only show more noise. */
const MOST_POINTS = 200;
const FEWEST_POINTS = 20;
/** Points of all curves in a run. */
const MOST_VALUES = 1_000_000;

/** Steps in a bucket of the curves. There are none for one replicate or one history, whose trace says it all. */
export function curveSteps(experiment: Experiment, variants: number): number | undefined {
  if (experiment.replicates === 1 || experiment.data !== undefined) return undefined;
  const affordable = MOST_VALUES / (variants * chartColumns(experiment).length);
  if (affordable < FEWEST_POINTS && variants > 1000) return undefined;
  return Math.ceil(experiment.steps / Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, affordable)));
}

export function curvesOf(experiment: Experiment, moments: CurveMoments, bucketSteps: number): Curves {
  const columns = chartColumns(experiment);
  const points = Math.ceil(experiment.steps / bucketSteps);
  const series = columns.flatMap((column, index) => {
    if (column.role === 'evidence') return [];
    const [mean, low, high] = [0, 1, 2].map(() => new Float64Array(points));
    for (let point = 0; point < points; point++) {
      const at = (point * columns.length + index) * MOMENTS;
      const half = halfWidth(moments[at + COUNT], moments[at + SQUARES]);
      mean[point] = moments[at + COUNT] > 0 ? moments[at + MEAN] : NaN;
      low[point] = mean[point] - half;
      high[point] = mean[point] + half;
    }
    return [{ ...column, mean, low, high }];
  });
  return { from: 0, to: experiment.steps, bucketSteps, series };
}
