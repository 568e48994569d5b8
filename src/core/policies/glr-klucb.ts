import * as z from 'zod';
import { probability } from '../component';
import { Focus, FocusState } from '../detectors/glr-focus';
import { explorationParam, KlUcb } from './klucb';
import { definePolicy, type Feedback, type Policy, type PolicyContext, type Request } from './policy';
import { anyAllowed } from './random';

const params = {
  changes: z.number().positive().default(4).describe('How many changes to expect in the run.'),
  restart: z
    .enum(['local', 'global'])
    .default('local')
    .describe('Whether a change restarts only the arm that showed it, or all arms.'),
  exploration: explorationParam,
  delta: probability()
    .gt(0)
    .optional()
    .describe('Level of the test. By default 1/√(U·T), for T steps and U changes (times the arms, if `local`).'),
  epsilon: probability()
    .optional()
    .describe('Share of traffic that goes to any arm. By default 0.05·√(U·ln T / T), with U as for `delta`.'),
};

export const glrKlucb = definePolicy({
  type: 'glr-klucb',
  summary: 'KL-UCB that forgets an arm when a likelihood ratio test finds that it changed.',
  reference: 'Besson and Kaufmann (2019), The generalized likelihood ratio test meets klUCB',
  params,
  example: {},
  cost: 8,
  create: (parsed, context) => new GlrKlUcb(parsed, context),
});

/** A reward adds to the ratio at most its divergence from the mean so far, which is at most its chi-square. */
function mostEvidence(value: number, { origin, sum, weight }: FocusState): number {
  if (weight === 0) return Infinity;
  const mean = origin + sum / weight;
  return value === mean ? 0 : (value - mean) ** 2 / Math.abs(mean * (1 - mean));
}

/** The paper tests every tenth split after every tenth reward. Here every split is tested, after every reward. */
class GlrKlUcb implements Policy {
  private readonly learner: KlUcb;
  private readonly tests: Focus[];
  private readonly global: boolean;
  private readonly delta: number;
  private readonly epsilon: number;
  readonly state: {
    learner: KlUcb['state'];
    tests: FocusState[];
    /** For each test, a figure that its likelihood ratio is not above, and one that its threshold is not below. */
    ceilings: Float64Array;
    floors: Float64Array;
    /** The range in which the tests see rewards. It must stay fixed while they run. */
    low: number;
    width: number;
  };

  constructor(
    { changes, restart, exploration, delta, epsilon }: z.output<z.ZodObject<typeof params>>,
    private readonly context: PolicyContext,
  ) {
    const { arms, steps } = context;
    this.global = restart === 'global';
    const restarts = changes * (this.global ? 1 : arms.length);
    this.delta = delta ?? 1 / Math.sqrt(restarts * steps);
    this.epsilon = epsilon ?? 0.05 * Math.sqrt((restarts * Math.log(steps)) / steps);
    this.learner = new KlUcb(arms.length, exploration);
    this.tests = arms.map(() => new Focus(new FocusState(), 'both'));
    this.state = {
      learner: this.learner.state,
      tests: this.tests.map((test) => test.state),
      ceilings: new Float64Array(arms.length),
      floors: new Float64Array(arms.length),
      low: 0,
      width: 1,
    };
  }

  choose(request: Request): number {
    const { random } = this.context;
    return random.uniform() < this.epsilon ? anyAllowed(request.allowed, random) : this.learner.choose(request);
  }

  learn(feedback: Feedback): void {
    const { state, learner } = this;
    const { range } = learner;
    const { arm, count, sum, step } = feedback;
    learner.learn(feedback);
    const stretch = range.width / state.width;
    if (stretch > 2 || stretch < 1 || range.low > state.low || range.low < state.low - state.width) this.reframe();
    const test = this.tests[arm];
    const value = Math.min(1, Math.max(0, (sum / count - state.low) / state.width));
    state.ceilings[arm] += count * mostEvidence(value, test.state);
    test.add(value, count, step);
    const dispersion = Math.min(1, (range.width / state.width) ** 2 / range.worth(arm));
    if (state.ceilings[arm] < state.floors[arm] * dispersion) return;
    state.ceilings[arm] = test.maximise('bernoulli', 1);
    state.floors[arm] = Math.log((3 * test.state.count * Math.sqrt(test.state.count)) / this.delta);
    if (state.ceilings[arm] > state.floors[arm] * dispersion) this.restartAfter(arm);
  }

  discount(factor: number): void {
    this.learner.discount(factor);
    for (const test of this.tests) test.clear();
  }

  private reframe(): void {
    this.state.low = this.learner.range.low;
    this.state.width = this.learner.range.width;
    for (const test of this.tests) test.clear();
  }

  private restartAfter(changed: number): void {
    const { low, width } = this.state;
    const { changeStep, before, after } = this.tests[changed].split();
    this.context.report({
      arm: changed,
      segment: 0,
      changeStep,
      before: low + width * before,
      after: low + width * after,
    });
    this.tests.forEach((test, arm) => {
      if (arm !== changed && !this.global) return;
      test.clear();
      this.learner.forget(arm);
    });
  }
}
