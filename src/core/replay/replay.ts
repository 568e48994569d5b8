import type { Source } from '../engine/source';
import { binomialQuantile, poissonQuantile } from '../math/counts';
import type { Random } from '../random';
import type { Table } from '../table';
import { Lag, type LagLaw } from './lag';
import type { RateSeries, RateTotal, ReplayLayout } from './replay-layout';
import type { ReplayParams } from './replay-params';

const CHUNK_VALUES = 32_768;

/** What a look at the data tells the replay. */
export interface Survey {
  /** By rate. */
  lags: Record<string, LagLaw>;
  /** Columns that hold counts, which must stay counts when a change is injected. */
  countColumns: number[];
  /** The mean successes per step of each of the layout's `rates`. */
  meanCounts: number[];
}

/** For data with no rates, and no change to inject. */
export const NO_SURVEY: Survey = { lags: {}, countColumns: [], meanCounts: [] };

interface Rate extends RateSeries {
  exposure: Lag;
  /** A drift in a rate acts on chances as they come, so it reaches the counts as late as they do. */
  scaled: Lag;
  shifted: Lag;
  state: { chances: number; injected: boolean };
}

/** Real data row by row, with excluded spans blanked, changes injected and rates derived. */
export class Replay implements Source {
  readonly params: { scale: number[]; shift: number[] };
  readonly state: object[];
  slip = 0;
  private startMs = NaN;
  private readonly width: number;
  private readonly chunk: Float64Array;
  private chunkStart = 0;
  private chunkEnd = 0;
  private readonly rates: Rate[];
  private readonly totals: RateTotal[];
  private injected: number[] = [];

  constructor(
    private readonly table: Table,
    layout: ReplayLayout,
    private readonly exclude: ReplayParams['exclude'],
    private readonly survey: Survey,
    private readonly row: Float64Array,
    private readonly random: Random,
    private readonly stepMs = NaN,
  ) {
    this.width = table.columns.length + 1;
    this.chunk = new Float64Array(Math.ceil(CHUNK_VALUES / this.width) * this.width);
    this.params = { scale: layout.metrics.map(() => 1), shift: layout.metrics.map(() => 0) };
    this.rates = layout.rates.map((series) => {
      const [exposure, scaled, shifted] = [0, 1, 2].map(() => new Lag(survey.lags[series.rate]));
      return { ...series, exposure, scaled, shifted, state: { chances: NaN, injected: false } };
    });
    this.totals = layout.totals;
    this.state = this.rates.flatMap((rate) => [rate.state, rate.exposure.state, rate.scaled.state, rate.shifted.state]);
  }

  retune(): void {
    const { scale, shift } = this.params;
    this.injected = this.table.columns.flatMap((_, column) =>
      scale[column] !== 1 || shift[column] !== 0 ? [column] : [],
    );
  }

  /** Epoch milliseconds of a row; NaN without a time column. */
  timeOf(step: number): number {
    if (step >= this.chunkStart && step < this.chunkEnd) return this.chunk[(step - this.chunkStart) * this.width];
    const one = new Float64Array(this.width).fill(NaN);
    this.table.read(step, one);
    return one[0];
  }

  fill(step: number): void {
    const { row, chunk, width, injected, rates, totals, exclude } = this;
    if (step < this.chunkStart || step >= this.chunkEnd) {
      this.chunkStart = step;
      this.chunkEnd = step + this.table.read(step, chunk);
      if (Number.isNaN(this.startMs)) this.startMs = this.timeOf(0);
    }
    this.slip = (chunk[(step - this.chunkStart) * width] - this.startMs) / this.stepMs - step || 0;
    for (let column = 1, at = (step - this.chunkStart) * width; column < width; column++)
      row[column - 1] = chunk[at + column];
    for (let i = 0; i < injected.length; i++) this.inject(injected[i]);
    for (let r = 0; r < rates.length; r++) this.derive(rates[r]);
    for (let t = 0; t < totals.length; t++) this.pool(totals[t]);
    for (let i = 0; i < exclude.length; i++) {
      if (step >= exclude[i].from && step <= exclude[i].to) row.fill(NaN, 0, this.params.scale.length);
    }
  }

  private inject(column: number): void {
    const { row } = this;
    const [scale, shift] = [this.params.scale[column], this.params.shift[column]];
    const isCount = row[column] >= 0 && this.survey.countColumns.includes(column);
    row[column] = isCount ? this.changedCount(row[column], scale, shift) : row[column] * scale + shift;
  }

  /** Drops each event by chance, or adds more, so that the noise stays that of a count. */
  private changedCount(count: number, scale: number, shift: number): number {
    const { random } = this;
    const whole = Math.floor(count);
    const kept =
      scale <= 1
        ? binomialQuantile(whole, Math.max(0, scale), random.uniform())
        : whole + poissonQuantile(whole * (scale - 1), random.uniform());
    const moved = Math.floor(shift) + Number(random.uniform() < shift - Math.floor(shift));
    return Math.max(0, kept + (count - whole) * scale + moved);
  }

  private derive(rate: Rate): void {
    const { row } = this;
    const { column, count, of, state } = rate;
    const known = row[of] >= 0;
    // Through a gap, chances are taken to go on as they were.
    if (known) state.chances = row[of];
    let exposure = NaN;
    if (state.chances >= 0) {
      const [scale, shift] = [this.params.scale[column], this.params.shift[column]];
      if (!state.injected && (scale !== 1 || shift !== 0)) {
        state.injected = true;
        rate.scaled.state.waiting.set(rate.exposure.state.waiting);
        rate.scaled.state.seen = rate.shifted.state.seen = rate.exposure.state.seen;
      }
      exposure = rate.exposure.next(state.chances);
      if (state.injected) {
        const [scaled, added] = [rate.scaled.next(state.chances * scale), rate.shifted.next(state.chances * shift)];
        if (exposure > 0 && row[count] >= 0) row[count] = this.changedCount(row[count], scaled / exposure, added);
      }
    }
    const usable = known && exposure > 0 && row[count] >= 0;
    row[column] = usable ? row[count] / exposure : NaN;
    row[column + 1] = usable ? exposure : NaN;
  }

  private pool({ column, parts }: RateTotal): void {
    const { row, rates } = this;
    let count = 0;
    let exposure = 0;
    for (let i = 0; i < parts.length; i++) {
      const part = rates[parts[i]];
      if (Number.isNaN(row[part.column])) continue;
      count += row[part.count];
      exposure += row[part.column + 1];
    }
    row[column] = count / exposure;
    row[column + 1] = exposure || NaN;
  }
}
