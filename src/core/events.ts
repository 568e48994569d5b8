/** What a detector says about a change. */
export interface Finding {
  direction: 'up' | 'down';
  /** Its estimate of the first changed step. */
  changeStep: number;
  /** What moved. `before` and `after` measure it, in the metric's own units: a mean, a standard deviation or a correlation. */
  aspect: 'level' | 'spread' | 'correlation';
  before: number;
  after: number;
  /** From a multivariate detector: the metrics that moved, most first. The fields above describe the first. */
  moved?: string[];
}

interface Happening {
  step: number;
  /** ISO 8601, on real data with a time column. */
  time?: string;
}

export interface AlarmEvent extends Happening, Finding {
  kind: 'alarm';
  detector: string;
  /** The column watched, such as `value` or `cvr.T2`. */
  metric: string;
  /** With `by: arm`. */
  arm?: string;
  changeTime?: string;
  /** Whether it came before the first true change; absent where that is unknown. */
  isFalse?: boolean;
}

/** A guardrail's value went past its limit, or came back. */
export interface BreachEvent extends Happening {
  kind: 'breach' | 'breach-ended';
  guardrail: string;
  metric: string;
  value: number;
  limit: number;
}

/** Who serves traffic changed. */
export interface ModeEvent extends Happening {
  kind: 'fallback' | 'restored';
  reason: string;
}

/** The guardrails began to forbid every arm, so the safe arm serves. */
export interface NoArmEvent extends Happening {
  kind: 'no-arm-permitted';
  arm: string;
}

/** A policy that tracks drift by itself came to believe that an arm changed. */
export interface BeliefEvent extends Happening {
  kind: 'belief';
  arm: string;
  segment?: string;
  changeStep: number;
  before: number;
  after: number;
}

export type DriftEvent = AlarmEvent | BreachEvent | ModeEvent | NoArmEvent | BeliefEvent;
