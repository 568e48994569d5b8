import { binomialQuantile } from '../math/counts';
import { bernoulliDivergence } from '../math/divergence';
import type { Request } from '../policies/policy';
import type { Random, RandomStreams } from '../random';
import { defineEnvironment, type Environment, type EnvironmentMetric, type Outcome } from './environment';
import { rankingOf } from './ranking-rules';
import { Rankings } from './rankings';
import {
  checkTemplates,
  ratesOf,
  templatesKnobs,
  templatesParams,
  type Segment,
  type TemplatesParams,
} from './templates-params';

const METRICS: EnvironmentMetric[] = [
  { name: 'ctr', perImpression: true },
  { name: 'cvr', perImpression: true, late: true },
  { name: 'gmv', late: true },
  { name: 'cm2', late: true },
  { name: 'deltaRank', perImpression: true },
  { name: 'latencyMs', perImpression: true },
];
const [CTR, CVR, GMV, CM2, DELTA_RANK, LATENCY] = METRICS.keys();

const segmentsOf = ({ segments }: TemplatesParams): (Segment | undefined)[] =>
  segments === undefined ? [undefined] : Object.values(segments);
/** One segment needs no indicator. */
const indicatorsOf = (params: TemplatesParams): number =>
  segmentsOf(params).length > 1 ? segmentsOf(params).length : 0;

/** A gamma of shape 2 and mean 1, by Wilson and Hilferty's cube of a normal, which saves a logarithm. */
function relativeLatency(z: number): number {
  const root = Math.abs(17 / 18 + z * (Math.SQRT1_2 / 3));
  return root * root * root;
}

function payoutOf(params: TemplatesParams, arm: string): number {
  const { price, margin } = params.arms[arm];
  return params.reward === 'gmv' ? price : price * margin;
}

export const templates = defineEnvironment({
  type: 'templates',
  summary: 'A shop that chooses among ranking templates, and is paid when a visitor buys.',
  reference: 'Prytula, Robustness to Drift and Guardrails',
  params: templatesParams,
  example: { arms: { T0: { cvr: 0.05, price: 50, margin: 0.4 }, T1: { cvr: 0.12, price: 60, margin: 0.4 } } },
  check: checkTemplates,
  shape: (params) => ({
    arms: Object.keys(params.arms),
    segments: params.segments && Object.keys(params.segments),
    features: indicatorsOf(params) + params.noiseFeatures,
    metrics: METRICS,
    knobs: templatesKnobs(params),
  }),
  create: (params, streams) => new Templates(params, streams),
  divergence(after, before) {
    const [segmentsBefore, segmentsAfter] = [segmentsOf(before), segmentsOf(after)];
    const total = segmentsAfter.reduce((sum, segment) => sum + (segment?.share ?? 1), 0);
    return segmentsBefore.reduce((sum, segment, s) => {
      const worth = (arm: string): number => ratesOf(before, arm, segment).cvr * payoutOf(before, arm);
      const best = Object.keys(before.arms).reduce((a, b) => (worth(b) > worth(a) ? b : a));
      const perImpression = bernoulliDivergence(
        ratesOf(after, best, segmentsAfter[s]).cvr,
        ratesOf(before, best, segment).cvr,
      );
      return sum + ((segmentsAfter[s]?.share ?? 1) / total) * perImpression;
    }, 0);
  },
});

class Templates implements Environment {
  readonly state: object;
  readonly expected: Float64Array;
  readonly available: Uint8Array;
  readonly margins: Float64Array;
  readonly rankings: Rankings;
  private readonly arms: TemplatesParams['arms'][string][];
  private readonly cvr: Float64Array;
  private readonly ctr: Float64Array;
  private readonly payouts: Float64Array;
  /** The share of traffic up to and including each segment. */
  private readonly shareUpTo: Float64Array;
  private readonly indicators: number;
  private readonly deltaRankOf: (arm: number) => number;
  private readonly visitors: Random;
  private readonly random: Random;

  constructor(
    private readonly params: TemplatesParams,
    streams: RandomStreams,
  ) {
    this.arms = Object.values(params.arms);
    const [arms, segments] = [this.arms.length, segmentsOf(params).length];
    this.expected = new Float64Array(segments * arms);
    this.cvr = new Float64Array(segments * arms);
    this.ctr = new Float64Array(segments * arms);
    this.available = new Uint8Array(arms);
    this.margins = new Float64Array(arms);
    this.payouts = new Float64Array(arms);
    this.shareUpTo = new Float64Array(segments);
    this.indicators = indicatorsOf(params);
    this.visitors = streams.named('features');
    this.random = streams.named('environment');
    const rankings = this.arms.map(({ ranking }) => rankingOf(ranking, params.items));
    this.rankings = new Rankings(rankings, rankingOf([], params.items).order, streams.named('rankings'));
    this.deltaRankOf = this.rankings.meter(params.deltaRank);
    this.state = this.rankings.state;
  }

  retune(): void {
    const { params } = this;
    const segments = segmentsOf(params);
    segments.forEach((segment, s) => (this.shareUpTo[s] = (this.shareUpTo[s - 1] ?? 0) + (segment?.share ?? 1)));
    Object.keys(params.arms).forEach((name, arm) => {
      this.available[arm] = Number(this.arms[arm].available);
      this.margins[arm] = this.arms[arm].margin;
      this.payouts[arm] = payoutOf(params, name);
      segments.forEach((segment, s) => {
        const cell = s * this.arms.length + arm;
        ({ cvr: this.cvr[cell], ctr: this.ctr[cell] } = ratesOf(params, name, segment));
        this.expected[cell] = this.cvr[cell] * this.payouts[arm];
      });
    });
  }

  arrive(request: Request, quantile: number): void {
    const { features } = request;
    const { indicators, shareUpTo } = this;
    if (indicators > 0) {
      let segment = 0;
      while (shareUpTo[segment] < quantile * shareUpTo[indicators - 1]) segment++;
      request.segment = segment;
      for (let i = 0; i < indicators; i++) features[i] = i === segment ? 1 : 0;
    }
    if (features.length > indicators) {
      let squares = 0;
      for (let i = indicators; i < features.length; i++) {
        const x = this.visitors.normal();
        features[i] = x;
        squares += x * x;
      }
      const scale = 1 / Math.sqrt(squares);
      for (let i = indicators; i < features.length; i++) features[i] *= scale;
    }
    this.rankings.prepare();
  }

  serve(arm: number, { segment }: Request, outcome: Outcome): void {
    const { random } = this;
    const { count, metrics } = outcome;
    const { price, margin, latencyMs } = this.arms[arm];
    const cell = segment * this.arms.length + arm;
    const cvr = this.cvr[cell];
    const ctr = this.ctr[cell];
    const payout = this.payouts[arm];
    const u = random.uniform();
    let purchases: number;
    if (count === 1) {
      purchases = u < cvr ? 1 : 0;
      metrics[CTR] = u < ctr ? 1 : 0;
      metrics[LATENCY] = latencyMs * relativeLatency(random.normal());
      outcome.reward = purchases * payout + this.params.noise * random.normal();
    } else {
      purchases = binomialQuantile(count, cvr, u);
      const clickOnly = cvr < 1 ? (ctr - cvr) / (1 - cvr) : 0;
      metrics[CTR] = purchases + binomialQuantile(count - purchases, clickOnly, random.uniform());
      metrics[LATENCY] = (latencyMs / 2) * random.gamma(2 * count);
      const noise = this.params.noise;
      outcome.reward = purchases * payout + noise * Math.sqrt(count) * random.normal();
      const spread = payout * payout * purchases * (1 - purchases / count) + (count - 1) * noise * noise;
      outcome.sumOfSquares = spread + outcome.reward ** 2 / count;
    }
    outcome.conversions = metrics[CVR] = purchases;
    metrics[GMV] = purchases * price;
    metrics[CM2] = purchases * price * margin;
    metrics[DELTA_RANK] = count * this.deltaRankOf(arm);
    this.rankings.show(arm);
  }
}
