import type { Finding } from '../../events';
import type { Detector, DetectorContext, Sample } from '../detector';
import { signOf } from '../direction';
import type { JointParams } from './params';
import { RecentRows } from './recent-rows';
import { Whitener } from './whitener';

/** What one multivariate chart does with each whitened row. */
export interface Chart {
  readonly state: object;
  /** Reads the whitener's last row and returns the evidence. */
  update(): number;
}

/** What the multivariate detectors share: a frozen joint baseline, and an account of what moved. */
export class JointDetector implements Detector {
  readonly state: object;
  private readonly baseline: Whitener;
  private readonly recent: RecentRows;
  private readonly chart: Chart;

  constructor(
    params: JointParams,
    context: DetectorContext,
    aspects: readonly Finding['aspect'][],
    createChart: (baseline: Whitener, sign: number) => Chart,
  ) {
    this.baseline = new Whitener(context.metrics.length, params);
    this.recent = new RecentRows(this.baseline, context, aspects);
    this.chart = createChart(this.baseline, signOf(context.direction));
    this.state = { baseline: this.baseline.state, recent: this.recent.state, chart: this.chart.state };
  }

  observe(sample: Sample): number {
    if (!this.baseline.take(sample.values)) return 0;
    this.recent.add(sample);
    return this.chart.update();
  }

  explain(): Finding {
    return this.recent.explain();
  }
}
