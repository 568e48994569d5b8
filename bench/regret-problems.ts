import { Random } from '../src/core/random';

/** A scenario without its policy, and the number of changes that GLR-klUCB is told. */
export interface Problem {
  changes: number;
  scenario: { steps: number; environment: object; drift: object[] };
}

interface Options {
  /** Makes them templates that sell at this price, rather than Bernoulli arms. */
  price?: number;
  /** More keys of the environment. */
  environment?: object;
  /** Ramp through each phase, rather than jump at its start. */
  gradual?: boolean;
}

/** Arms whose rates are those of each phase in turn, for equal times. */
export function phased(steps: number, phases: number[][], { price, environment, gradual }: Options = {}): Problem {
  const key = price === undefined ? 'p' : 'cvr';
  const length = Math.floor(steps / phases.length);
  const arms = phases[0].map((rate, arm) => [`A${arm}`, { [key]: rate, price }]);
  return {
    changes: Math.max(1, phases.length - 1),
    scenario: {
      steps,
      environment: {
        type: price === undefined ? 'bernoulli' : 'templates',
        arms: Object.fromEntries(arms),
        ...environment,
      },
      drift: phases.slice(1).map((rates, phase) => ({
        at: (phase + 1) * length,
        over: gradual ? length - 1 : undefined,
        set: Object.fromEntries(rates.map((rate, arm) => [`A${arm}.${key}`, rate])),
      })),
    },
  };
}

const between = (random: Random, low: number, high: number): number => low + (high - low) * random.uniform();
const whole = (random: Random, low: number, high: number): number => low + random.below(high - low + 1);

/** Rates drawn evenly from `low` to `high`. At each change an arm is drawn again with a chance of 0.3 to 1. */
function draw(random: Random, phases: number, low: number, high: number, arms = whole(random, 2, 10)): number[][] {
  const chance = between(random, 0.3, 1);
  const rates = [Array.from({ length: arms }, () => between(random, low, high))];
  while (rates.length < phases) {
    rates.push(rates.at(-1)!.map((rate) => (random.uniform() < chance ? between(random, low, high) : rate)));
  }
  return rates;
}

export type Kinds = Record<string, (random: Random) => Problem>;

/** Kinds of problem on which the constants of `adaptive` were chosen, from other draws than the benchmark's. */
export const TUNED: Kinds = {
  'abrupt changes': (random) => phased(8000, draw(random, whole(random, 2, 6), 0, 1)),
  'no change': (random) => phased(8000, draw(random, 1, 0.2, 0.8)),
  'a change every 250 steps': (random) => phased(8000, draw(random, 32, 0, 1)),
  'gradual drift': (random) => phased(8000, draw(random, 4, 0.1, 0.9), { gradual: true }),
  'rates of 1% to 8%': (random) => phased(20_000, draw(random, 3, 0.01, 0.08)),
  '50 arms': (random) => phased(10_000, draw(random, 3, 0, 0.5, 50)),
  'one of many poor arms becomes the best': (random) => {
    const usual = between(random, 0.03, 0.3);
    const [poor] = draw(random, 1, 0.7 * usual, 1.2 * usual, whole(random, 4, 28));
    return phased(16_000, [
      [...poor, 1.8 * usual],
      [2.8 * usual, ...poor.slice(1), 1.8 * usual],
    ]);
  },
  'noisy sales': (random) => phased(8000, draw(random, 3, 0.02, 0.15), { price: 20, environment: { noise: 0.5 } }),
  'bell-shaped rewards': (random) => phased(6000, draw(random, 3, 0, 1), { price: 1, environment: { noise: 1 } }),
  'rewards 100 steps late': (random) => phased(8000, draw(random, 4, 0, 1), { environment: { rewardDelay: 100 } }),
  'late sales, 7,000 visits a step': (random) =>
    phased(1500, draw(random, 3, 0.016, 0.024), {
      price: 20,
      environment: { traffic: 7000, rewardDelay: { mean: 36 } },
    }),
  'a million visits a step': (random) => phased(600, draw(random, 4, 0.018, 0.022), { environment: { traffic: 1e6 } }),
  'a cycle that all arms share': (random) => {
    const { scenario } = phased(1500, draw(random, 1, 0.016, 0.024), { environment: { traffic: 7000 } });
    return { changes: 10, scenario: { ...scenario, drift: [{ at: 1, scale: { '*.p': 1.5 }, period: 288 }] } };
  },
  'four segments that are alike': (random) => {
    const segments = { a: {}, b: {}, c: {}, d: {} };
    return phased(8000, draw(random, 3, 0, 1), { price: 1, environment: { segments } });
  },
};

/** Kinds that had no part in choosing them. */
export const HELD_OUT: Kinds = {
  'no change in 100,000 steps': (random) => phased(100_000, draw(random, 1, 0.05, 0.4)),
  '200 arms, three changes': (random) => phased(20_000, draw(random, 4, 0, 0.3, 200)),
  'rates of 0.1% to 1%': (random) => phased(100_000, draw(random, 2, 0.001, 0.01)),
  'rates of 85% to 100%': (random) => phased(10_000, draw(random, 3, 0.85, 1)),
  'waves out of phase': (random) => {
    const offsets = draw(random, 1, 0, 2 * Math.PI)[0];
    const speed = between(random, 0.1, 0.5);
    const ratesAt = (phase: number): number[] => offsets.map((offset) => 0.5 + 0.3 * Math.sin(offset + speed * phase));
    const phases = Array.from({ length: 50 }, (_, phase) => ratesAt(phase));
    return { ...phased(10_000, phases, { gradual: true }), changes: Math.ceil(16 * speed) };
  },
  'long calm, then many changes': (random) => {
    const phases = draw(random, 6, 0.1, 0.9);
    return { ...phased(20_000, [...Array<number[]>(14).fill(phases[0]), ...phases]), changes: 5 };
  },
};
